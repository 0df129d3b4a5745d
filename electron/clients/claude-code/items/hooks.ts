import fs from 'node:fs';
import { maskSecrets } from '../../../../shared/base/secrets.ts';
import type { Rule } from '../../../../shared/inventory/inventory.ts';
import { groupedBy } from '../../../base/collections.ts';
import { valueAt } from '../../../base/json.ts';
import type { ItemProvider } from '../../kit/client.ts';
import { decidingLayer, sourceOf } from '../../kit/config/layers.ts';
import { unlessUnreadable } from '../../kit/history/opening.ts';
import type { DeclaredItem, ItemListing } from '../../kit/item-source.ts';
import { type Config, restriction } from '../config.ts';
import { lastSessionOf, type SeenSession } from '../last-session.ts';
import { loadedPlugins } from '../plugins.ts';
import { type ItemContext, onlyWith, parentOf } from './context.ts';
import { type Hook, hooksOf, runsAt } from './hook-files.ts';
import { type Output, outputsOf } from './hook-output.ts';
import { noted } from './session-notes.ts';

const ALL_OFF = 'disableAllHooks';
const MANAGED_ONLY = 'allowManagedHooksOnly';

export function hooksOffBy(config: Config, { source, plugin }: Pick<Hook, 'source' | 'plugin'>): Rule | null {
  const enabler = plugin && decidingLayer(config.settings, 'enabledPlugins', plugin.id);
  const isManaged = (enabler ?? source).scope === 'managed';
  const layer = decidingLayer(config.settings, ALL_OFF);
  if (layer && valueAt(layer.value, ALL_OFF) === true && (!isManaged || layer.scope === 'managed'))
    return { ...sourceOf(layer), text: `${ALL_OFF}: true` };
  const only = isManaged ? undefined : restriction(config, MANAGED_ONLY);
  return only ? { ...sourceOf(only), text: `${MANAGED_ONLY}: true` } : null;
}

/** Whether it is on, by files that have not changed since the session, and that no draft changes. */
function hasBeenOnSince(config: Config, hook: Hook, at: number): boolean {
  const { site, settings } = config;
  const { source, plugin } = hook;
  if (hooksOffBy(config, hook) || (plugin && !loadedPlugins(config).includes(plugin))) return false;
  const enabler = plugin && decidingLayer(settings, 'enabledPlugins', plugin.id);
  const saved = site.files.again();
  const configs = [config.locations.userSettings, config.locations.projectSettings, ...config.locations.localSettings];
  const isOlder = (file: string): boolean => (unlessUnreadable(() => fs.statSync(file).mtimeMs) ?? at) < at;
  return (
    [source.file, ...(enabler ? [enabler.file] : [])].every(isOlder) &&
    (!plugin || configs.every((file) => saved.text(file).text === site.files.text(file).text))
  );
}

function outputsIn(config: Config, session: SeenSession): Map<Hook, Output> {
  const hooks = hooksOf(config);
  const sure = hooks.filter((hook) => runsAt(hook, session.start) && hasBeenOnSince(config, hook, session.at));
  const were = noted(
    config.site,
    'hooks',
    session.at,
    sure.map(({ basis }) => basis),
  );
  const byEvent = [...groupedBy(hooks, ({ event }) => event).values()];
  return new Map(byEvent.flatMap((own) => [...outputsOf(session, own, ({ basis }) => were.has(basis))]));
}

export function hookItems({ config }: ItemContext): ItemProvider {
  return {
    kind: 'hook',
    readsSession: true,
    list(): ItemListing {
      const hooks = hooksOf(config);
      const session = hooks.length > 0 ? lastSessionOf(config.site) : undefined;
      const outputs = session && outputsIn(config, session);
      const itemOf = (hook: Hook): DeclaredItem => {
        const { name, command, basis, source, plugin } = hook;
        const output = outputs?.get(hook);
        return {
          name,
          summary: `${output?.isShared ? 'An equal share of what several hooks added: ' : ''}${maskSecrets(command)}`,
          source,
          parent: parentOf(plugin),
          fixed: plugin
            ? onlyWith(plugin)
            : `Claude Code has no switch for one hook. Take it out of ${source.file}, or stop all with "${ALL_OFF}"`,
          basis,
          text: output?.text ?? null,
          seenAt: output && session?.at,
        };
      };
      return { items: hooks.map(itemOf) };
    },
    offBy(name): Rule | null {
      const hook = hooksOf(config).find((candidate) => candidate.name === name);
      return hook ? hooksOffBy(config, hook) : null;
    },
  };
}
