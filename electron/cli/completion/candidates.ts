import type { Command } from 'commander';
import { ITEM_KINDS, ITEM_LABELS } from '../../../shared/inventory/items.ts';
import { NAMED_COUNTERS } from '../../base/counters/counter.ts';
import type { Environment } from '../../base/environment.ts';
import { CLIENT_IDS, RUNNABLE } from '../../clients/index.ts';
import type { NameKind } from './names.ts';
import { optionNamed, type Place, placeAfter } from './place.ts';

export interface Candidate {
  word: string;
  /** Always Tare's own words, never a server's. */
  about?: string;
}

/** Paths are left to the shell. */
export type Offer = Candidate[] | 'folders' | 'files';

type Source = readonly string[] | NameKind | 'folders' | 'files';

/** By flag or by argument's name, for those that commander has no choices for. */
const SOURCES = new Map<string, Source>([
  ['--client', CLIENT_IDS],
  ['--client-version', 'version'],
  ['--project', 'folders'],
  ['--except', 'folders'],
  ['--to', CLIENT_IDS],
  ['--profile', 'profile'],
  ['--model', 'model'],
  ['--counter', NAMED_COUNTERS],
  ['--builtin', 'built-in'],
  ...ITEM_KINDS.map((kind): [string, Source] => [`--${ITEM_LABELS[kind].flag}`, kind]),
  ['--keep', 'keepable'],
  ['--base', 'revision'],
  ['--max-result', ['off']],
  ['--unwrap', 'tool'],
  ['--wrap', 'tool'],
  ['server', 'server'],
  ['servers', 'server'],
  ['tools', 'tool'],
  ['name', 'profile'],
  ['profile', 'profile'],
  ['client', RUNNABLE],
  ['words', 'files'],
  ['--off', 'server'],
  ['id', 'change'],
  ['command', 'files'],
  ['--save', 'files'],
  ['--baseline', 'files'],
]);

function sourceAt({ open, command, operands }: Place): Source {
  if (open) return open.argChoices ?? SOURCES.get(open.long ?? '') ?? [];
  const all = command?.registeredArguments ?? [];
  const argument = all[operands.length] ?? all.find(({ variadic }) => variadic);
  const name = argument?.name() ?? '';
  return argument?.argChoices ?? SOURCES.get(name) ?? (name.includes('|') ? name.split('|') : []);
}

async function valuesAt(place: Place, environment: Environment): Promise<Offer> {
  const source = sourceAt(place);
  if (source === 'folders' || source === 'files') return source;
  if (typeof source !== 'string') return source.map((word) => ({ word }));
  // With no client to read, there are no names. The command itself will say why.
  const names = await (await import('./names.ts')).namesOf(source, place, environment).catch(() => []);
  // It would be taken for a flag.
  return names.filter(({ word }) => !word.startsWith('-'));
}

/** What could stand where the last of these words does, whatever it starts with. */
export async function offerFor(program: Command, words: readonly string[], environment: Environment): Promise<Offer> {
  const [place, typed] = [placeAfter(program, words.slice(0, -1)), words.at(-1) ?? ''];
  if (typed.startsWith('-') && !place.literal && (!place.open || place.open.variadic)) {
    const open = typed.includes('=') ? optionNamed(place, typed.slice(0, typed.indexOf('='))) : undefined;
    if (!open) return place.options.map(({ long = '', description }) => ({ word: long, about: description }));
    const values = await valuesAt({ ...place, open }, environment);
    return Array.isArray(values) ? values.map((value) => ({ ...value, word: `${open.long}=${value.word}` })) : values;
  }
  if (place.command || place.open) return valuesAt(place, environment);
  const commands = place.operands.length === 0 ? program.createHelp().visibleCommands(program) : [];
  return commands.map((command) => ({ word: command.name(), about: command.description() }));
}
