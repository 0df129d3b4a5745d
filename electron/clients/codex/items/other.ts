// The parts that a setting adds to the prompt, or puts in its place.
import type { ItemChange } from '../../../../shared/changes/item.ts';
import type { Rule } from '../../../../shared/inventory/inventory.ts';
import { isString, valueAt } from '../../../base/json.ts';
import type { CandidateEdit, EditContext, ItemProvider } from '../../kit/client.ts';
import { decidingLayer, type Layer, setting, sourceOf } from '../../kit/config/layers.ts';
import { counts } from '../../kit/config/scopes.ts';
import type { DeclaredItem, ItemListing } from '../../kit/item-source.ts';
import { ItemFiles } from '../../kit/items/item-files.ts';
import { type Config, offByFlag, pathFrom, ruleAt, WILL_NOT_START } from '../config.ts';
import { CodexEditor } from '../edit.ts';
import { type Shipped, shippedFor } from './shipped.ts';

const DEVELOPER = 'developer_instructions';
const PROMPT_FILE = 'model_instructions_file';
const USE_MEMORIES = 'memories.use_memories';
const SUMMARY_BYTES = 10_000;

export const replacesPrompt = ({ layers }: Config): boolean => isString(setting(layers, PROMPT_FILE));

function promptItems({ site, layers }: Config, files: ItemFiles): DeclaredItem[] {
  const [layer, named] = [decidingLayer(layers, PROMPT_FILE), setting(layers, PROMPT_FILE)];
  if (!layer || !isString(named)) return [];
  const file = pathFrom(site, layer.file, named);
  const text = files.read(file)?.text;
  if (text === undefined || text?.trim() === '') {
    const message = `${PROMPT_FILE} names ${file}, which is missing or empty. ${WILL_NOT_START} Mend the path, or remove the key.`;
    files.problems.push({ kind: 'broken', file: layer.file, message });
  }
  return [
    {
      name: PROMPT_FILE,
      summary: "In place of Codex's own prompt",
      source: { file, scope: layer.scope },
      fixed: `It replaces Codex's own prompt, which taking ${PROMPT_FILE} out of ${layer.file} brings back`,
      text: isString(text) ? `${text.trim()}\n` : null,
    },
  ];
}

/** The last layer with a text. An empty value in a later one hides it. */
const holderIn = (layers: readonly Layer[]): Layer | undefined =>
  layers.findLast(({ value }) => isString(valueAt(value, DEVELOPER)) && valueAt(value, DEVELOPER) !== '');

/** The project's file, where an empty value can hide the text without taking its place. */
function hiderIn(layers: readonly Layer[]): Layer | undefined {
  const [holder, nearest] = [holderIn(layers), layers.findLast(({ scope }) => scope === 'project')];
  return holder && nearest && layers.indexOf(nearest) > layers.indexOf(holder) ? nearest : undefined;
}

const hiddenBy = (layers: readonly Layer[]): Rule | null =>
  setting(layers, DEVELOPER) === '' ? ruleAt(layers, [DEVELOPER]) : null;

function developerItems({ layers }: Config): DeclaredItem[] {
  const holder = holderIn(layers);
  if (!holder) return [];
  const fixed = `Only an empty value in a stronger file hides it, and Tare can write none here. Taking it out of ${holder.file} removes it`;
  return [
    {
      name: DEVELOPER,
      summary: 'Added to the prompt by a config',
      source: sourceOf(holder),
      fixed: hiderIn(layers) ? undefined : fixed,
      text: `${valueAt(holder.value, DEVELOPER)}\n`,
    },
  ];
}

function developerCandidates(
  { layers }: Config,
  { enabled }: ItemChange,
  context: EditContext,
): CandidateEdit[] | string {
  const [path, hider] = [[DEVELOPER], hiderIn(layers)];
  if (!hider || (hiddenBy(layers) === null) === enabled) return [{ edits: [] }];
  if (enabled) {
    const hiding = layers.filter(({ scope, value }) => scope === 'project' && valueAt(value, DEVELOPER) === '');
    const edits = hiding.map(({ file }) => {
      const op = context.ownershipOf(file).value(path, '') ? 'release' : 'delete';
      return { file, op, path } as const;
    });
    return [{ edits, touches: hiding.map(sourceOf) }];
  }
  if (context.scope !== 'project')
    return "only an empty value in the project's file hides it, and Tare leaves your text as it is. Choose the project scope.";
  const note = `This also hides a teammate's own ${DEVELOPER} in this project.`;
  return [{ edits: [{ file: hider.file, op: 'set', path, value: '' }], note }];
}

/** A long summary loses its middle. */
function withinLimit(summary: string): string {
  const bytes = Buffer.from(summary);
  if (bytes.length <= SUMMARY_BYTES) return summary;
  const lost = Math.ceil((bytes.length - SUMMARY_BYTES) / 4);
  return `${bytes.subarray(0, SUMMARY_BYTES / 2)}…${lost} tokens truncated…${bytes.subarray(-SUMMARY_BYTES / 2)}`;
}

function memoryItems({ site, layers, home }: Config, files: ItemFiles, { memories }: Shipped): DeclaredItem[] {
  if (!counts(site, 'user') || setting(layers, 'features', 'memories') !== true) return [];
  const folder = site.paths.join(home, 'memories');
  const file = site.paths.join(folder, 'memory_summary.md');
  // Only the first version's files and wording were measured.
  const text = (setting(layers, 'memories', 'version') ?? 'v1') === 'v1' ? files.read(file)?.text : null;
  if (text === undefined || text?.trim() === '') return [];
  return [
    {
      name: 'memories',
      summary: 'A summary of earlier sessions, and how to look up more',
      source: { file, scope: 'user' },
      text: text && [memories, ...Array<string>(memories.paths).fill(folder), withinLimit(text.trim())],
    },
  ];
}

export function otherItems(config: Config): ItemProvider {
  const { layers } = config;
  return {
    kind: 'other',
    list({ model }): ItemListing {
      const files = new ItemFiles(config.site);
      const memories = memoryItems(config, files, shippedFor(model));
      return {
        items: [...promptItems(config, files), ...developerItems(config), ...memories],
        problems: files.problems,
      };
    },
    offBy(name): Rule | null {
      if (name === DEVELOPER) return hiddenBy(layers);
      return name === 'memories' ? offByFlag(layers, USE_MEMORIES) : null;
    },
    candidates: (change, context) =>
      change.name === DEVELOPER
        ? developerCandidates(config, change, context)
        : new CodexEditor(layers, context).flagCandidates(USE_MEMORIES.split('.'), change),
  };
}
