import type { Pair, ServerSpec } from '../../../shared/base/server-spec.ts';
import { fieldChanges } from '../../../shared/base/spec-fields.ts';
import { plainLine } from '../../../shared/inventory/format.ts';
import type { Scope } from '../../../shared/inventory/inventory.ts';
import { joinWords, splitWords } from '../../../shared/snippets/words.ts';
import type { SavedEntry } from '../../state/changes.ts';
import type { EntryTask } from '../../state/store.ts';
import { type Options, optionsOf, settingsOf } from './entry-options.ts';

export const TRANSPORTS = { stdio: 'stdio', http: 'HTTP', sse: 'SSE' };
/** Tare lists a WebSocket server, and its form does not write one. */
export const SHOWN_TRANSPORTS = { ...TRANSPORTS, ws: 'WebSocket' };

/** It holds the fields of every transport, so that trying another loses nothing that was typed. */
export interface EntryForm {
  name: string;
  scope: Scope;
  transport: ServerSpec['transport'];
  commandLine: string;
  env: Pair[];
  url: string;
  headers: Pair[];
  options: Options;
  /** By the id of each input that a snippet leaves to VS Code to ask for. */
  answers: Pair[];
}

const INPUT = /\$\{input:([^}"]+)\}/g;

const inputsIn = (values: unknown): string[] => [
  ...new Set([...JSON.stringify(values).matchAll(INPUT)].map(([, id = '']) => id)),
];

/** Those that the form still uses. */
export function openAnswers({ transport, commandLine, env, url, headers, options, answers }: EntryForm): Pair[] {
  const used = inputsIn([transport === 'stdio' ? [commandLine, env] : [url, headers], options]);
  return answers.filter(([id]) => used.includes(id));
}

/** After the command line is split, so that an answer with a space or a quote stays in its word. */
const answered = <Value>(value: Value, answers: ReadonlyMap<string, string>): Value =>
  JSON.parse(JSON.stringify(value), (_key, text: unknown) =>
    typeof text === 'string' ? text.replace(INPUT, (written, id: string) => answers.get(id) ?? written) : text,
  );

export function formOf({ entry, spec }: EntryTask): EntryForm {
  const { name, scope } = entry;
  const options = optionsOf(entry.action === 'add' ? entry.settings : {});
  const answers = inputsIn(entry.action === 'add' ? [spec, options] : []).map((id): Pair => [id, '']);
  const blank = {
    name,
    scope,
    transport: spec.transport,
    commandLine: '',
    env: [],
    url: '',
    headers: [],
    options,
    answers,
  };
  if (spec.transport !== 'stdio') return { ...blank, ...spec };
  return { ...blank, commandLine: spec.command === '' ? '' : joinWords([spec.command, ...spec.args]), env: spec.env };
}

const filled = (pairs: Pair[]): Pair[] =>
  pairs.map(([name, value]): Pair => [name.trim(), value]).filter((pair) => pair.join('') !== '');

function specOf(form: EntryForm): ServerSpec | string {
  const { transport } = form;
  const pairs = filled(transport === 'stdio' ? form.env : form.headers);
  if (new Set(pairs.map(([key]) => key)).size < pairs.length)
    return `Two ${transport === 'stdio' ? 'variables' : 'headers'} have the same name. Remove one.`;
  if (transport !== 'stdio') {
    const url = form.url.trim();
    return url === '' ? "Type the server's URL." : { transport, url, headers: pairs };
  }
  const words = splitWords(form.commandLine);
  if (!words) return 'A quote is left open in the command, or it ends in a backslash.';
  const [command, ...args] = words;
  return command ? { transport, command, args, env: pairs } : 'Type the command that starts the server.';
}

/** The change that the form asks for, or what it still lacks. The engine judges the rest. */
export function entryOf(form: EntryForm, { entry, shown }: EntryTask): SavedEntry | string {
  const { scope } = form;
  const name = entry.action === 'add' ? form.name.trim() : form.name;
  if (name === '') return 'Give the server a name.';
  const spec = specOf(form);
  if (typeof spec === 'string') return spec;
  if (entry.action === 'change') return { ...entry, scope, fields: shown ? fieldChanges(shown, spec) : entry.fields };
  const settings = settingsOf(form.options);
  if (typeof settings === 'string') return settings;
  const answers = openAnswers(form);
  const [missing] = answers.find(([, answer]) => answer === '') ?? [];
  if (missing !== undefined)
    return `The snippet asks for ${plainLine(missing)}. Type its value, or name a variable that holds it.`;
  return { ...entry, name, scope, ...answered({ spec, settings }, new Map(answers)) };
}
