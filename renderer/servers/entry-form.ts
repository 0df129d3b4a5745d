import type { Scope } from '../../shared/inventory.ts';
import type { Pair, ServerSpec } from '../../shared/server-spec.ts';
import { joinWords, splitWords } from '../../shared/snippet-words.ts';
import type { SavedEntry } from '../state/changes.ts';

export const TRANSPORTS = { stdio: 'stdio', http: 'HTTP', sse: 'SSE' };

/** It holds the fields of every transport, so that trying another loses nothing that was typed. */
export interface EntryForm {
  name: string;
  scope: Scope;
  transport: ServerSpec['transport'];
  commandLine: string;
  env: Pair[];
  url: string;
  headers: Pair[];
}

export function formOf({ name, scope, spec }: SavedEntry): EntryForm {
  const blank = { name, scope, transport: spec.transport, commandLine: '', env: [], url: '', headers: [] };
  if (spec.transport !== 'stdio') return { ...blank, ...spec };
  return { ...blank, commandLine: spec.command === '' ? '' : joinWords([spec.command, ...spec.args]), env: spec.env };
}

const filled = (pairs: Pair[]): Pair[] =>
  pairs.map(([name, value]): Pair => [name.trim(), value]).filter((pair) => pair.join('') !== '');

/** The change that the form asks for, or what it still lacks. The engine judges the rest. */
export function entryOf(form: EntryForm, action: SavedEntry['action']): SavedEntry | string {
  const { scope, transport } = form;
  const name = action === 'add' ? form.name.trim() : form.name;
  if (name === '') return 'Give the server a name.';
  const pairs = filled(transport === 'stdio' ? form.env : form.headers);
  if (new Set(pairs.map(([key]) => key)).size < pairs.length)
    return `Two ${transport === 'stdio' ? 'variables' : 'headers'} have the same name. Remove one.`;

  const common = { kind: 'entry', action, name, scope } as const;
  if (transport !== 'stdio') {
    const url = form.url.trim();
    return url === '' ? "Type the server's URL." : { ...common, spec: { transport, url, headers: pairs } };
  }
  const words = splitWords(form.commandLine);
  if (!words) return 'A quote is left open in the command, or it ends in a backslash.';
  const [command, ...args] = words;
  if (!command) return 'Type the command that starts the server.';
  return { ...common, spec: { transport, command, args, env: pairs } };
}
