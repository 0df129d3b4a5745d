import type { Pair, ServerSpec } from '../base/server-spec.ts';
import { SCOPES } from '../inventory/inventory.ts';
import { readJson } from './json.ts';
import { type PastedServer, SnippetError } from './result.ts';
import { pastedSettings } from './settings.ts';
import { QUOTED, splitWords } from './words.ts';

export const ADD_COMMAND =
  /(?<=(?:^|&&|;)[ \t]*(?:[$>%][ \t]+)?)(?:claude|codex|gemini|grok)(?:\s|\\\n)+mcp(?:\s|\\\n)+add(-json)?(?=\s|$)/gm;

/** A line that starts a server by itself, after any variables. */
const BARE_COMMAND =
  /(?<=^[ \t]*(?:[$>%][ \t]+)?)(?:\w+=(?:"[^"\n]*"|'[^'\n]*'|[^\s"'])*(?:[ \t]|\\\n)+)*(?:(?:npx|bunx|uvx|pnpm dlx|(?:docker|podman|pipx|uv|deno) run|python3? -m) |(?:node|python3?) \S+\.(?:[cm]?js|py)\b)/gm;

const SHORT_FLAGS: Record<string, string> = { '-e': '--env', '-H': '--header', '-s': '--scope', '-t': '--transport' };
/** Each with the key that an entry has for it. */
const SETTING_FLAGS = new Map([
  ['--client-id', 'oauth.clientId'],
  ['--oauth-client-id', 'oauth.clientId'],
  ['--oauth-client-secret', 'oauth.clientSecret'],
  ['--callback-port', 'oauth.callbackPort'],
  ['--timeout', 'timeout'],
]);
const VALUED = [
  ...['--env', '--header', '--scope', '--transport', '--url', '--bearer-token-env-var', ...SETTING_FLAGS.keys()],
  ...['--oauth-resource', '--oauth-client-registration', '--description', '--include-tools', '--exclude-tools'],
];
const BARE = ['--client-secret', '--web', '--trust'];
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
    // After the server's command, such a flag is the server's own.
    const isServers =
      operands.length >= 2 && !/^https?:/.test(operands[1] ?? '') && !Object.values(SHORT_FLAGS).includes(flag);
    if (isServers) operands.push(word);
    else if (BARE.includes(flag)) flags.push([flag, '']);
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
  const token = new Map(flags).get('--bearer-token-env-var');
  const bearer: Pair[] = token ? [['Authorization', `Bearer \${${token}}`]] : [];
  return { transport, url: target, headers: [...pairs('--header', '"Name: value"'), ...bearer] };
}

/** `used` are the flags that have been taken. */
function settingsOf(flags: Pair[], { transport }: ServerSpec): Pick<PastedServer, 'settings'> & { used: string[] } {
  const given = flags.flatMap(([flag, text]) => {
    const [key = '', inner] = SETTING_FLAGS.get(flag)?.split('.') ?? [];
    const value = /port|timeout/.test(flag) ? Number(text) : text;
    const { settings } = pastedSettings({ [key]: inner ? { [inner]: value } : value }, transport);
    return settings ? [{ flag, settings }] : [];
  });
  const settings = given.length > 0 ? Object.assign({}, ...given.map((one) => one.settings)) : undefined;
  return { settings, used: given.map(({ flag }) => flag) };
}

function wordsAt(text: string, start: number): string[] {
  const words = splitWords(withBraces(commandAt(text, start)));
  if (!words) throw new SnippetError(start, 'a quote is left open in this command, or it ends in a backslash.');
  return words;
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

/** Every line of a client's `mcp add` or `mcp add-json`. Nothing is run. */
export function readCommands(text: string): PastedServer[] {
  return [...text.matchAll(ADD_COMMAND)].map(({ index, 1: isJson }) => {
    const fail = (cause: string): Error => new SnippetError(index, cause);
    const { flags, operands } = sortWords(wordsAt(text, index).slice(3), fail);
    const [name, ...rest] = [...operands, ...flags.flatMap(([flag, url]) => (flag === '--url' ? [url] : []))];
    if (name === undefined || rest[0] === undefined)
      throw fail(`this command needs a name, and then ${isJson ? 'the JSON in quotes' : 'a command or URL'}.`);
    const scope = SCOPES.find((known) => known === new Map(flags).get('--scope'));
    if (!scope && new Map(flags).has('--scope')) throw fail('--scope takes local, project or user.');

    const entry: Omit<PastedServer, 'name'> = isJson
      ? entryOf(rest[0], fail)
      : { spec: specOf(rest, flags, fail), leftOut: [] };
    const { spec } = entry;
    const { settings, used } = settingsOf(flags, spec);
    const ofSpec = spec.transport === 'stdio' ? ['--env'] : ['--header', '--url', '--bearer-token-env-var'];
    used.push('--scope', ...(isJson ? [] : ['--transport', ...ofSpec]));
    const unused = new Set(flags.map(([flag]) => flag).filter((flag) => !used.includes(flag)));
    return {
      name,
      spec,
      scope,
      settings: entry.settings ? { ...entry.settings, ...settings } : settings,
      leftOut: [...entry.leftOut, ...unused],
    };
  });
}

/** Every line that starts a server with no client, as `npx …` does. */
export function readBareCommands(text: string): PastedServer[] {
  const servers: PastedServer[] = [];
  let end = 0;
  for (const { index } of text.matchAll(BARE_COMMAND)) {
    if (index < end) continue;
    end = index + commandAt(text, index).length;
    const words = wordsAt(text, index);
    const assigned = words.splice(
      0,
      words.findIndex((word) => !/^\w+=/.test(word)),
    );
    const env = assigned.map((word): Pair => [word.replace(/=.*/s, ''), word.replace(/^\w+=/, '')]);
    const [command = '', ...args] = words;
    servers.push({ name: '', spec: { transport: 'stdio', command, args, env }, leftOut: [] });
  }
  return servers;
}
