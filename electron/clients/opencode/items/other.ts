// The main agent's own prompt, the references, and the files of custom tools.
import type { Rule } from '../../../../shared/inventory/inventory.ts';
import { lazy } from '../../../base/collections.ts';
import { entriesOf, isString, valueAt } from '../../../base/json.ts';
import type { CandidateEdit, ItemProvider } from '../../kit/client.ts';
import { type Layer, sourceOf } from '../../kit/config/layers.ts';
import type { ItemListing } from '../../kit/item-source.ts';
import { MOST_BYTES } from '../../kit/items/item-files.ts';
import { type Config, folderOf } from '../config.ts';
import { removalOf } from '../own-plugins.ts';
import type { Rules } from '../rules.ts';
import { ownPromptOf } from '../system-prompt.ts';
import type { Places } from './places.ts';
import { shipped } from './shipped.ts';
import { entryOf } from './skill-files.ts';
import { type Part, toolFilesOf } from './tool-files.ts';

function promptOf(config: Config, places: Places): Part[] {
  const own = ownPromptOf(config);
  if (!own) return [];
  const source = places.sourceOfLayer(own.layer);
  return [
    {
      name: `prompt of ${config.agent.name}`,
      summary: "The agent's own prompt, which takes the place of OpenCode's.",
      source,
      text: own.text.length > MOST_BYTES ? null : `${own.text}\n`,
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

export function other(config: Config, rules: Rules, places: () => Places, servers: readonly string[]): ItemProvider {
  const references = lazy(() => referencesOf(config, places()));
  const all = lazy(() => [
    ...promptOf(config, places()),
    ...references(),
    ...toolFilesOf(config, rules, places(), servers),
  ]);
  const named = (name: string): Part | undefined => all().find((part) => part.name === name);
  return {
    kind: 'other',
    list: (): ItemListing => ({
      items: all().map(({ offBy: _offBy, candidates: _candidates, ...item }) => item),
      frame: references().some(({ offBy }) => !offBy) ? shipped(config.major, 'aroundReferences') : '',
    }),
    offBy: (name): Rule | null => named(name)?.offBy ?? null,
    candidates: (change, context): CandidateEdit[] => named(change.name)?.candidates?.(change, context) ?? [],
  };
}
