// The main agent's own prompt, the references, and the files of custom tools.
import type { Rule } from '../../../../shared/inventory/inventory.ts';
import { lazy } from '../../../base/collections.ts';
import { entriesOf, isString, valueAt } from '../../../base/json.ts';
import type { ItemProvider } from '../../kit/client.ts';
import { type Layer, ruleOf, sourceOf } from '../../kit/config/layers.ts';
import type { DeclaredItem, ItemListing } from '../../kit/item-source.ts';
import { type Config, folderOf } from '../config.ts';
import { removalOf } from '../own-plugins.ts';
import type { Rules } from '../rules.ts';
import { ownPromptOf } from '../system-prompt.ts';
import type { Places } from './places.ts';
import { isScript } from './plugins.ts';
import { shipped } from './shipped.ts';
import { entryOf } from './skill-files.ts';

interface Part extends DeclaredItem {
  offBy: Rule | null;
}

function promptOf(config: Config, places: Places): Part[] {
  const own = ownPromptOf(config);
  if (!own) return [];
  const source = places.sourceOfLayer(own.layer);
  return [
    {
      name: `prompt of ${config.agent.name}`,
      summary: "The agent's own prompt, which takes the place of OpenCode's.",
      source,
      text: `${own.text}\n`,
      fixed: `A session starts with this agent. Shorten its prompt in ${source.file}, or choose another "default_agent"`,
      offBy: null,
    },
  ];
}

/** Where OpenCode keeps its clone. A short name is one on GitHub. */
function cloneOf({ site: { environment, paths } }: Config, repository: string, branch: unknown): string {
  const data = environment.variables.XDG_DATA_HOME || paths.join(environment.home, '.local', 'share');
  const steps = repository.replace(/^(?:[\w+]+:\/\/)?(?:[^/@]*@)?|\.git$|[#?].*/g, '').split(/[/:]/);
  const host = steps[0]?.includes('.') ? [] : ['github.com'];
  const folder = paths.join(data, 'opencode', 'repos', ...host, ...steps);
  return isString(branch) ? `${folder}@${encodeURIComponent(branch)}` : folder;
}

function referenceOf(config: Config, places: Places, layer: Layer, name: string, entry: unknown): Part[] {
  const [description, path, repository] = ['description', 'path', 'repository'].map((key) => {
    const written = valueAt(entry, key);
    return isString(written) ? places.expanded(layer, written) : undefined;
  });
  const folder =
    path === undefined
      ? repository && cloneOf(config, repository, valueAt(entry, 'branch'))
      : places.resolve(folderOf(config.site, layer), path);
  if (description === undefined || !folder || !/^[^/\s`,]+$/.test(name)) return [];
  return [
    {
      name: `reference ${name}`,
      summary: description,
      source: sourceOf(layer),
      text: entryOf('reference', { name, path: folder, description }),
      fixed: `OpenCode has no setting for it. Without its "description" in ${layer.file}, it is not listed`,
      offBy: removalOf(config, 'opencode.config.reference'),
    },
  ];
}

function referencesOf(config: Config, places: Places): Part[] {
  const written = config.layers.flatMap((layer) =>
    ['reference', 'references']
      .flatMap((key) => entriesOf(valueAt(layer.value, key)))
      .map(([name, entry]) => [name, { layer, entry }] as const),
  );
  return [...new Map(written)].flatMap(([name, { layer, entry }]) => referenceOf(config, places, layer, name, entry));
}

/** Release 1 names a file's default export after the file, and each other export `FILE_EXPORT`. */
function toolFilesOf({ site, major }: Config, rules: Rules, places: Places): Part[] {
  const { join, basename } = site.paths;
  const files = (major === 1 ? places.configFolders() : [])
    .flatMap((holder) => [join(holder, 'tool'), join(holder, 'tools')])
    .flatMap((folder) => site.files.list(folder).map((name) => join(folder, name)))
    .filter(isScript);
  return [...new Map(files.map((file) => [basename(file).slice(0, -3), file]))].map(([name, file]) => {
    const others = rules.verdict({ server: null, name }).offBy && rules.muting(name);
    return {
      name: `tool file ${name}`,
      summary: 'Code that adds tools. Tare does not run it.',
      source: places.sourceAt(file),
      text: null,
      fixed: `Only its code knows its tools' names. A "deny" of "${name}" and of "${name}_*" in "permission" removes them all`,
      offBy: others ? ruleOf(others) : null,
    };
  });
}

export function other(config: Config, rules: Rules, places: () => Places): ItemProvider {
  const references = lazy(() => referencesOf(config, places()));
  const all = lazy(() => [...promptOf(config, places()), ...references(), ...toolFilesOf(config, rules, places())]);
  return {
    kind: 'other',
    list: (): ItemListing => ({
      items: all().map(({ offBy: _offBy, ...item }) => item),
      frame: references().some(({ offBy }) => !offBy) ? shipped(config.major, 'aroundReferences') : '',
    }),
    offBy: (name): Rule | null => all().find((part) => part.name === name)?.offBy ?? null,
  };
}
