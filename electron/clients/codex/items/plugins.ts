import { isString, valueAt } from '../../../base/json.ts';
import type { CandidateEdit, ItemProvider, Site } from '../../kit/client.ts';
import type { DeclaredItem, ItemListing } from '../../kit/item-source.ts';
import { type Config, offByFlag } from '../config.ts';
import { CodexEditor } from '../edit.ts';
import type { Plugin } from '../plugins.ts';
import { shippedFor } from './shipped.ts';
import { skillRootsOf } from './skill-files.ts';

/** What leaves no use in the history, by its key in a manifest, with its usual place. */
const UNRECORDED = { hooks: 'hooks/hooks.json', apps: '.app.json' };

function itemOf({ files, paths }: Site, { id, root, manifest }: Plugin): DeclaredItem {
  const description = valueAt(manifest.value, 'description');
  return {
    name: id,
    summary: isString(description) ? description : '',
    source: { file: manifest.path, scope: 'plugin' },
    text: '',
    unrecorded: Object.entries(UNRECORDED).flatMap(([key, place]) =>
      valueAt(manifest.value, key) || files.exists(paths.join(root, place)) ? [key] : [],
    ),
  };
}

export function pluginItems(config: Config, plugins: () => Plugin[]): ItemProvider {
  const { site, layers } = config;
  const bringsAnything = (plugin: Plugin): boolean =>
    config.plugins.some(({ id }) => id === plugin.id) ||
    skillRootsOf(site, plugin).some(({ folder }) => site.files.list(folder).length > 0);
  return {
    kind: 'plugin',
    list: ({ model }): ItemListing => ({
      items: plugins().map((plugin) => itemOf(site, plugin)),
      frame: plugins().some((plugin) => !plugin.offBy && bringsAnything(plugin))
        ? shippedFor(model).pluginNote
        : undefined,
    }),
    offBy: (name) => plugins().find(({ id }) => id === name)?.offBy ?? null,
    candidates(change, context): CandidateEdit[] | string {
      const all = change.enabled && offByFlag(layers, 'features.plugins');
      if (all) return `${all.text} has all plugins off. Remove that, and switch them off one by one.`;
      return new CodexEditor(layers, context).flagCandidates(['plugins', change.name, 'enabled'], change);
    },
  };
}
