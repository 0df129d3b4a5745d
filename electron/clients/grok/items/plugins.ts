import type { Rule } from '../../../../shared/inventory/inventory.ts';
import { isString, valueAt } from '../../../base/json.ts';
import type { CandidateEdit, EditContext, FileEdit, ItemProvider } from '../../kit/client.ts';
import { ruleOf } from '../../kit/config/layers.ts';
import type { DeclaredItem } from '../../kit/item-source.ts';
import type { Config } from '../config.ts';
import { fileFor } from '../entries.ts';
import { offListEdits } from '../off-list.ts';
import { isLoaded, type KnownPlugin, knownPlugins } from '../plugins.ts';

const [ENABLED, DISABLED] = [
  ['plugins', 'enabled'],
  ['plugins', 'disabled'],
] as [string[], string[]];
const PARTS = ['skills', 'commands', 'agents', 'hooks', '.mcp.json'];

/** Of two with one name the first counts. A folder of plugins has other things in it too. */
export function listedPlugins(config: Config): KnownPlugin[] {
  const { files, paths } = config.site;
  const found = knownPlugins(config)
    .filter(({ ofFolder }) => config.trusted || !ofFolder)
    .filter(({ manifestFile, root }) => manifestFile || PARTS.some((part) => files.exists(paths.join(root, part))));
  return found.filter((plugin) => found.find(({ name }) => name === plugin.name) === plugin);
}

function itemOf({ site }: Config, { name, root, manifest, manifestFile }: KnownPlugin): DeclaredItem {
  return {
    name,
    summary: [valueAt(manifest, 'description')].find(isString) ?? '',
    source: { file: manifestFile ?? root, scope: 'plugin' },
    text: '',
    unrecorded: ['hooks', 'agents'].filter((part) => site.files.exists(site.paths.join(root, part))),
  };
}

const inUsersList = (config: Config, context: EditContext, name: string, enabled: boolean): FileEdit[] =>
  offListEdits(config, context, DISABLED, { name, enabled }, () =>
    context.items.filter(({ item }) => item === 'plugin'),
  );

function switchingOff(config: Config, { name, disabledBy }: KnownPlugin, context: EditContext): CandidateEdit[] {
  const { scope } = context;
  const file = fileFor(config, scope);
  if (disabledBy.some((rule) => rule.scope === scope)) return [{ edits: [] }];
  if (scope !== 'user') return [{ edits: [{ file, op: 'add', path: DISABLED, value: name }] }];
  const disabling = { edits: inUsersList(config, context, name, false) };
  const isOwn = context.ownershipOf(file).item(ENABLED, name);
  return isOwn ? [{ edits: [{ file, op: 'drop', path: ENABLED, value: name }] }, disabling] : [disabling];
}

function switchingOn(
  config: Config,
  { name, disabledBy, isWanted }: KnownPlugin,
  context: EditContext,
): CandidateEdit[] {
  const { user } = config.locations;
  const inProject = disabledBy.filter(({ scope }) => scope === 'project');
  const edits = disabledBy.flatMap(({ file, scope, written }): FileEdit[] =>
    scope === 'project'
      ? [{ file, op: 'drop', path: DISABLED, value: written }]
      : inUsersList(config, context, written, true),
  );
  // Grok ignores this list in a project's file.
  if (!isWanted) edits.push({ file: user, op: 'add', path: ENABLED, value: name });
  const inUsers = edits.some(({ file }) => file === user) ? [{ file: user, scope: 'user' } as const] : [];
  return [{ edits, touches: [...inProject, ...inUsers] }];
}

export function plugins(config: Config, all: () => KnownPlugin[]): ItemProvider {
  const named = (name: string): KnownPlugin | undefined => all().find((plugin) => plugin.name === name);
  return {
    kind: 'plugin',
    list: () => ({ items: all().map((plugin) => itemOf(config, plugin)) }),
    offBy(name): Rule | null {
      const plugin = named(name);
      if (!plugin || isLoaded(plugin)) return null;
      const [rule] = plugin.disabledBy;
      return rule
        ? ruleOf(rule)
        : { file: config.locations.user, scope: 'user', text: 'plugins.enabled not listing it' };
    },
    candidates({ name, enabled }, context): CandidateEdit[] {
      const plugin = named(name);
      return plugin ? (enabled ? switchingOn : switchingOff)(config, plugin, context) : [];
    },
  };
}
