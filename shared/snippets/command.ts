import type { Pair, ServerSpec } from '../base/server-spec.ts';
import { SCOPES } from '../inventory/inventory.ts';
import { readJson } from './json.ts';
import { type PastedServer, SnippetError } from './result.ts';
import { QUOTED, splitWords } from './words.ts';

export const ADD_COMMAND =
  /(?<=(?:^|&&|;)[ \t]*(?:[$>%][ \t]+)?)claude(?:\s|\\\n)+mcp(?:\s|\\\n)+add(-json)?(?=\s|$)/gm;

const SHORT_FLAGS: Record<string, string> = { '-e': '--env', '-H': '--header', '-s': '--scope', '-t': '--transport' };
const VALUED = ['--env', '--header', '--scope', '--transport', '--client-id', '--callback-port'];
const BARE = ['--client-secret', '--web'];
/** The two flags that take several values, and the shape of one. */
const PAIRS = new Map([
  ['--env', /^([^\s=:/-][^\s=:/]*)=(.*)$/s],
  ['--header', /^(\w[\w-]*):(?!\/\/)\s*(.*)$/s],
]);

/** From `start` to where a shell would end the command. */
function commandAt(text: string, start: number): string {
  const rest = text.slice(start);
  for (const match of rest.matchAll(new RegExp(`${QUOTED.source}|(\\n|;|&&|\\|\\||(?<=\\s)#)`, 'gs')))
    if (match[1]) return rest.slice(0, match.index);
  return rest;
}

/** The shell would fill in `$NAME`. In a config, braces leave that to the client. */
function withBraces(line: string): string {
  const braced = (part: string): string => part.replace(/\\(\$)|\\.|\$([A-Za-z_]\w*)/gs, spell);
  const spell = (whole: string, dollar?: string, name?: string): string => dollar ?? (name ? `\${${name}}` : whole);
  return line.replace(new RegExp(`${QUOTED.source}|\\$\\w+`, 'gs'), (part) =>
    /^(?:"|\$\w)/.test(part) ? braced(part) : part,
  );
}

function sortWords(words: string[], fail: (cause: string) => Error): { flags: Pair[]; operands: string[] } {
  const flags: Pair[] = [];
  const operands: string[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === '--') return { flags, operands: [...operands, ...words] };
    const [, written = '', attached] = /^(--[\w-]+|-\w)(?:=?(.+))?$/s.exec(word) ?? [];
    const flag = SHORT_FLAGS[written] ?? written;
    if (BARE.includes(flag)) flags.push([flag, '']);
    else if (VALUED.includes(flag)) {
      const value = attached ?? words.shift();
      if (value === undefined) throw fail(`${written} needs a value.`);
      flags.push([flag, value]);
      while (PAIRS.get(flag)?.test(words[0] ?? '')) flags.push([flag, words.shift() ?? '']);
    } else if (flag === '' || operands.length >= 2) operands.push(word);
    else throw fail(`${written} is no flag of this command. Put -- before the server's own command.`);
  }
  return { flags, operands };
}

function specOf([target = '', ...args]: string[], flags: Pair[], fail: (cause: string) => Error): ServerSpec {
  const pairs = (flag: string, shape: string): Pair[] =>
    flags
      .filter(([name]) => name === flag)
      .map(([, written]) => {
        const [, name, value = ''] = PAIRS.get(flag)?.exec(written) ?? [];
        if (name === undefined) throw fail(`${flag} takes ${shape}.`);
        return [name, value];
      });
  const transport = new Map(flags).get('--transport') ?? (/^https?:\/\//.test(target) ? 'http' : 'stdio');
  if (transport === 'stdio') return { transport, command: target, args, env: pairs('--env', 'NAME=value') };
  if (transport !== 'http' && transport !== 'sse') throw fail('--transport takes stdio, http or sse.');
  if (args.length > 0) throw fail('there is more after the URL. Put a header with spaces in quotes.');
  return { transport, url: target, headers: pairs('--header', '"Name: value"') };
}

function entryOf(json: string, fail: (cause: string) => Error): PastedServer {
  try {
    const [server] = readJson(json, false);
    if (server) return server;
  } catch (error) {
    if (!(error instanceof SnippetError)) throw error;
    throw fail(`at character ${error.offset + 1} of its JSON, ${error.message}`);
  }
  throw fail('its JSON has neither a "command" nor a "url".');
}

/** Every `claude mcp add` and `claude mcp add-json` line. Nothing is run. */
export function readCommands(text: string): PastedServer[] {
  return [...text.matchAll(ADD_COMMAND)].map(({ index, 1: isJson }) => {
    const fail = (cause: string): Error => new SnippetError(index, cause);
    const words = splitWords(withBraces(commandAt(text, index)));
    if (!words) throw fail('a quote is left open in this command, or it ends in a backslash.');
    const { flags, operands } = sortWords(words.slice(3), fail);
    const [name, ...rest] = operands;
    if (name === undefined || rest[0] === undefined)
      throw fail(`this command needs a name, and then ${isJson ? 'the JSON in quotes' : 'a command or URL'}.`);
    const scope = SCOPES.find((known) => known === new Map(flags).get('--scope'));
    if (!scope && new Map(flags).has('--scope')) throw fail('--scope takes local, project or user.');

    const { spec, leftOut } = isJson ? entryOf(rest[0], fail) : { spec: specOf(rest, flags, fail), leftOut: [] };
    const used = ['--scope', ...(isJson ? [] : ['--transport', spec.transport === 'stdio' ? '--env' : '--header'])];
    const unused = new Set(flags.map(([flag]) => flag).filter((flag) => !used.includes(flag)));
    return { name, spec, scope, leftOut: [...leftOut, ...unused] };
  });
}
