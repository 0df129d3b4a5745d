import { formatList } from '../../../../shared/inventory/format.ts';
import type { Rule } from '../../../../shared/inventory/inventory.ts';
import { isString, valueAt } from '../../../base/json.ts';
import type { CandidateEdit, ItemProvider } from '../../kit/client.ts';
import { setting } from '../../kit/config/layers.ts';
import type { DeclaredItem } from '../../kit/item-source.ts';
import { type KeySwitch, managedKey, offByKey } from '../../kit/items/key-switch.ts';
import { bringsServers } from '../plugin-servers.ts';
import { knownPlugins, loadedPlugins, type Plugin, withDependenciesMet } from '../plugins.ts';
import type { ItemContext } from './context.ts';
import { keyCandidates } from './key-switch.ts';
import { unrecordedIn } from './unrecorded.ts';

const keyOf = (id: string): KeySwitch => ({ path: ['enabledPlugins', id], on: true, off: [false] });

export function pluginItems({ config }: ItemContext): ItemProvider {
  const isLoaded = (name: string): boolean => loadedPlugins(config).some(({ id }) => id === name);
  const itemOf = (plugin: Plugin): DeclaredItem => {
    const { id, file, manifest } = plugin;
    const description = valueAt(manifest, 'description');
    return {
      name: id,
      summary: isString(description) ? description : '',
      source: { file, scope: 'plugin' },
      fixed: managedKey(config, keyOf(id)),
      text: !isLoaded(id) && bringsServers(config, plugin) ? null : '',
      unrecorded: unrecordedIn(config, plugin),
    };
  };
  return {
    kind: 'plugin',
    list: () => ({ items: knownPlugins(config).map(itemOf) }),
    offBy(name): Rule | null {
      if (isLoaded(name)) return null;
      const file = knownPlugins(config).find(({ id }) => id === name)?.file ?? config.locations.userSettings;
      const isWanted = setting(config.settings, ...keyOf(name).path) === true;
      const text = isWanted ? 'a plugin that it depends on being off' : 'enabledPlugins not listing it';
      return offByKey(config, keyOf(name)) ?? { file, scope: 'plugin', text };
    },
    candidates({ name, enabled }, context): CandidateEdit[] | string {
      const going = context.items.filter((change) => change.item === 'plugin' && !change.enabled);
      const others = loadedPlugins(config).filter(({ id }) => id !== name);
      const staying = new Set(withDependenciesMet(others));
      const lost = others.filter((plugin) => !staying.has(plugin) && !going.some(({ name }) => name === plugin.id));
      if (!enabled && lost.length > 0)
        return `${formatList(lost.map(({ id }) => id))} cannot load without it. Switch them off together.`;
      return keyCandidates(config, keyOf(name), { enabled, isOn: isLoaded(name) }, context);
    },
  };
}
