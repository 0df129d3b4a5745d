import type { Rule } from '../../../../shared/inventory/inventory.ts';
import { lazy } from '../../../base/collections.ts';
import { stringsOf } from '../../../base/json.ts';
import type { CandidateEdit, ItemProvider } from '../../kit/client.ts';
import { checkoutOf, isWithin } from '../../kit/config/folders.ts';
import { setting } from '../../kit/config/layers.ts';
import { counts } from '../../kit/config/scopes.ts';
import type { DeclaredItem } from '../../kit/item-source.ts';
import { ignoreRulesIn, ignoring } from '../../kit/items/ignore-rules.ts';
import { ItemFiles } from '../../kit/items/item-files.ts';
import type { Config } from '../config.ts';
import {
  type Compat,
  compatOff,
  expandHome,
  obstacleTo,
  projectFolders,
  readUtf8,
  untrustedNote,
  VENDORS,
} from './places.ts';
import { shipped } from './shipped.ts';
import { userRule, workspaceRule } from './wording.ts';

const NAMES = ['Agents.md', 'Claude.md', 'CLAUDE.md', 'CLAUDE.local.md', 'AGENT.md', 'AGENTS.md'];
const NO_SETTING = 'Grok has no setting that leaves out this file';

interface Candidate {
  file: string;
  scope: 'user' | 'project';
  /** It loses its front matter. */
  isRule?: true;
  compat?: Compat;
}

interface Found {
  item: DeclaredItem;
  compat?: Compat;
  offBy: Rule | null;
}

function candidatesOf(config: Config, files: ItemFiles): Candidate[] {
  const { site, locations } = config;
  const { isAbsolute, join } = site.paths;
  const named = (folder: string, scope: Candidate['scope'], compat?: Compat, names = NAMES): Candidate[] =>
    names.map((name) => ({ file: join(folder, name), scope, compat }));
  const rules = (folder: string, scope: Candidate['scope'], compat?: Compat): Candidate[] =>
    files
      .find(folder, { isWanted: (name) => /\.md$/i.test(name), depth: 0 })
      .map((file) => ({ file, scope, compat, isRule: true }));
  const own = (): Candidate[] => [
    ...named(locations.home, 'user'),
    ...rules(join(locations.home, 'rules'), 'user'),
    ...VENDORS.flatMap((vendor) => {
      const folder = join(site.environment.home, `.${vendor}`);
      return [...named(folder, 'user', [vendor, 'agents']), ...rules(join(folder, 'rules'), 'user', [vendor, 'rules'])];
    }),
    ...stringsOf(setting(config.layers, 'paths', 'extra_rule_dirs'))
      .map((folder) => expandHome(config, folder))
      .flatMap((folder) => (isAbsolute(folder) ? rules(folder, 'user') : [])),
  ];
  const inProject = projectFolders(config)
    .toReversed()
    .flatMap((folder) => [
      ...named(folder, 'project'),
      ...named(join(folder, '.claude'), 'project', ['claude', 'agents'], ['CLAUDE.md', 'CLAUDE.local.md']),
      ...rules(join(folder, '.grok', 'rules'), 'project'),
      ...VENDORS.flatMap((vendor) => rules(join(folder, `.${vendor}`, 'rules'), 'project', [vendor, 'rules'])),
    ]);
  return [...(counts(site, 'user') ? own() : []), ...inProject];
}

/** Grok reads only the .gitignore at the repository's root. */
function gitignoreOf({ site }: Config): (file: string) => Rule | null {
  const root = checkoutOf(site)?.root;
  if (root === undefined) return () => null;
  const file = site.paths.join(root, '.gitignore');
  const rules = ignoreRulesIn(site, file, root);
  const on = (entry: string, isFolder: boolean): Rule | null => {
    if (entry === root || !isWithin(root, entry, site.environment.platform)) return null;
    const rule = ignoring(site, rules, entry, isFolder);
    return rule ? { file, scope: 'project', text: `"${rule.written}"` } : on(site.paths.dirname(entry), true);
  };
  return (entry) => on(entry, false);
}

function whyFixed({ scope, compat }: Candidate, ignored: Rule | null): string | undefined {
  if (ignored) return `Grok skips what git ignores. Remove ${ignored.text} from ${ignored.file}`;
  if (compat) return undefined;
  return `${NO_SETTING}. ${scope === 'project' ? "List it in the repository's .gitignore, shorten it," : 'Shorten it,'} or move it away`;
}

function findAll(config: Config, files: ItemFiles): Map<string, Found> {
  const ignoredBy = gitignoreOf(config);
  const read = candidatesOf(config, files).flatMap((candidate): Found[] => {
    const { file, scope, isRule, compat } = candidate;
    const found = readUtf8(config, files, file);
    if (!found) return [];
    const ignored = scope === 'project' ? ignoredBy(file) : null;
    const body = isRule && !found.hasMark ? found.body() : (found.text ?? '');
    const text = found.text === null ? null : scope === 'user' ? userRule(body) : workspaceRule(file, body);
    const item = { name: file, summary: '', source: { file, scope }, fixed: whyFixed(candidate, ignored), text };
    return [{ item, compat, offBy: ignored ?? compatOff(config, compat) }];
  });
  // A file that two paths lead to is sent under the first that is on.
  const byRealPath = new Map<string, Found>();
  for (const found of read) {
    const real = config.site.files.realPathOf(found.item.name);
    const earlier = byRealPath.get(real);
    if (!earlier || (earlier.offBy && !found.offBy)) byRealPath.set(real, found);
  }
  return new Map([...byRealPath.values()].map((found) => [found.item.name, found]));
}

export function instructions(config: Config): ItemProvider {
  const files = new ItemFiles(config.site);
  const all = lazy(() => findAll(config, files));
  return {
    kind: 'instructions',
    offBy: (name) => all().get(name)?.offBy ?? null,
    list: ({ model }) => ({
      items: [...all().values()].map(({ item }) => item),
      frame: [...all().values()].some(({ item, offBy }) => !offBy && item.source?.scope === 'project')
        ? shipped(config, model, 'aroundWorkspaceRules')
        : '',
      note: untrustedNote(config),
      problems: files.problems,
    }),
    candidates(change, context): CandidateEdit[] | string {
      const { compat, offBy } = all().get(change.name) ?? {};
      if (!compat) return [];
      if (!offBy === change.enabled) return [{ edits: [] }];
      const path = ['compat', ...compat];
      const group = [...all()].filter(([, other]) => !other.item.fixed && other.compat?.join() === compat.join());
      const obstacle = obstacleTo(
        change,
        context,
        path.join('.'),
        group.map(([name]) => name),
      );
      const note = `${path.join('.')} holds for every such file in a .${compat[0]} folder, in all your projects.`;
      return (
        obstacle ?? [
          {
            edits: [{ file: config.locations.user, op: 'set', path, value: change.enabled, releaseFirst: true }],
            note,
          },
        ]
      );
    },
  };
}
