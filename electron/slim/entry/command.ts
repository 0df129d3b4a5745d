import { ROWS, type Row } from '../../../shared/base/rows.ts';
import type { Pair } from '../../../shared/base/server-spec.ts';
import { CAP_VALUES, capField, capIn } from '../../../shared/inventory/result-cap.ts';
import { type GatewaySettings, NO_SLIM, SLIM_MODES } from '../../../shared/inventory/slim-settings.ts';
import { TareError } from '../../base/errors.ts';

export const NO_GATEWAY: GatewaySettings = { ...NO_SLIM, off: [], rows: [] };

/** In `off`: the whole server is switched off. */
export const EVERY_TOOL = '*';

/** A remote server behind the gateway. Its headers are in variables, since arguments show in any list of processes. */
export interface Remote {
  transport: 'http' | 'sse' | 'auto';
  /** The last word of each value names the variable that takes its place, as in "Bearer TOKEN". */
  headers: [header: string, value: string][];
  /** The entry's `oauth` block as JSON, without its secret, which is in `OAUTH_SECRET_VARIABLE`. */
  oauth?: string;
  /** What the client itself adds to the URL. */
  query?: string;
}

/** Stands after `--` in place of a URL that holds a secret, and names the variable that has it. */
export const URL_VARIABLE = 'TARE_SERVER_URL';
export const OAUTH_SECRET_VARIABLE = 'TARE_OAUTH_SECRET';

/** What follows `tare serve`. Entries that hold it are in people's configs, so its form never changes. */
export interface ServeCommand {
  client: string;
  server: string;
  project?: string;
  settings: GatewaySettings;
  remote?: Remote;
  /** Variables of the server's that would disturb the gateway, each with the one that carries its value. */
  env?: Pair[];
  /** Variables that the entry asks of the client for the gateway alone. */
  own?: string[];
  /** The original command and its arguments, or for a remote server its URL. */
  behind: string[];
}

/** Clients expand variables in arguments, and Windows runs a launcher through cmd. Neither may see its own syntax. */
const escaped = (text: string, also = ''): string =>
  text.replace(
    new RegExp(`[~$%{"\\p{Cc}${also}]`, 'gu'),
    (character) => `~${character.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );

const unescaped = (text: string): string =>
  text.replace(/~([\da-f]{2})/g, (_written, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

/** The arguments from `serve` up to and including `--`. */
export function serveArguments(command: Omit<ServeCommand, 'behind'>): string[] {
  const { client, server, project, settings, remote, env = [], own } = command;
  const each = (flag: string, names: readonly string[]): string[] => names.flatMap((name) => [flag, escaped(name)]);
  const pairs = (flag: string, all: readonly Pair[]): string[] =>
    all.flatMap(([name, value]) => [flag, `${escaped(name, '=')}=${escaped(value)}`]);
  return [
    'serve',
    ...each('--client', [client]),
    ...each('--server', [server]),
    ...each('--mode', [settings.mode]),
    ...each('--project', project === undefined ? [] : [project]),
    ...each('--max-result', settings.maxResult === undefined ? [] : [String(settings.maxResult)]),
    ...each('--off', settings.off),
    ...each('--unwrap', settings.unwrapped),
    ...pairs('--group', settings.groups),
    ...pairs('--row', settings.rows),
    ...(settings.wrappers ?? []).flatMap(([name, tools]) => [
      '--wrapper',
      [name, ...tools].map((one) => escaped(one, ',')).join(),
    ]),
    ...pairs('--describe', settings.descriptions),
    ...pairs('--env', env),
    ...each('--own', own ? [own.join()] : []),
    ...each('--transport', remote ? [remote.transport] : []),
    ...pairs('--header', remote?.headers ?? []),
    ...each('--oauth', remote?.oauth === undefined ? [] : [remote.oauth]),
    ...each('--query', remote?.query === undefined ? [] : [remote.query]),
    '--',
  ];
}

const FLAGS =
  'client server mode max-result project off unwrap group row wrapper describe env own transport header oauth query'.split(
    ' ',
  );
const USAGE = 'Use: tare serve --client C --server NAME --mode trim|brief|group|search [--project DIR] -- COMMAND…';

const wrong = (cause: string): TareError => new TareError('usage', `tare serve: ${cause}. ${USAGE}`);

function oneOf<Choice extends string>(flag: string, value: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((known) => known === value);
  if (choice === undefined) throw wrong(`--${flag} takes ${choices.join(', ')}, and not "${value}"`);
  return choice;
}

function capOf(text: string): number {
  const tokens = capIn(text);
  if (tokens === undefined) throw wrong(`--max-result takes ${CAP_VALUES}, and not "${text}"`);
  return tokens;
}

/** Reads the arguments after `serve`. By hand, since a client waits for it at every start. */
export function parseServe(args: readonly string[]): ServeCommand {
  const given = new Map(FLAGS.map((flag): [string, string[]] => [`--${flag}`, []]));
  let at = 0;
  for (; at < args.length && args[at] !== '--'; at += 2) {
    const [values, value] = [given.get(args[at] ?? ''), args[at + 1]];
    if (!values) throw wrong(`"${args[at]}" is not one of its options`);
    if (value === undefined) throw wrong(`${args[at]} needs a value`);
    values.push(value);
  }
  const all = (flag: string): string[] => (given.get(`--${flag}`) ?? []).map(unescaped);
  const needed = (flag: string): string => {
    const value = all(flag).at(-1);
    if (value === undefined) throw wrong(`--${flag} is missing`);
    return value;
  };
  const pairs = (flag: string): Pair[] =>
    (given.get(`--${flag}`) ?? []).map((text) => {
      const split = text.indexOf('=');
      if (split === -1) throw wrong(`--${flag} takes NAME=VALUE, and not "${text}"`);
      return [unescaped(text.slice(0, split)), unescaped(text.slice(split + 1))];
    });

  const wrappers = (given.get('--wrapper') ?? []).map((text): [string, string[]] => {
    const [name = '', ...tools] = text.split(',').map(unescaped);
    if (!/^\w+$/.test(name) || tools.length === 0) throw wrong(`--wrapper takes NAME,TOOL,…, and not "${text}"`);
    return [name, tools];
  });

  const named = { client: needed('client'), server: needed('server'), project: all('project').at(-1) };
  const settings: GatewaySettings = {
    mode: oneOf('mode', needed('mode'), SLIM_MODES),
    groups: pairs('group'),
    descriptions: pairs('describe'),
    unwrapped: all('unwrap'),
    ...capField(all('max-result').map(capOf).at(-1)),
    off: all('off'),
    rows: pairs('row').map(([tool, row]): [string, Row] => [tool, oneOf('row', row, ROWS)]),
    ...(wrappers.length > 0 && { wrappers }),
  };
  const behind = args.slice(at + 1);
  if (behind.length === 0) throw wrong("the server's own command is missing after --");
  const transport = all('transport').at(-1) ?? (/^https?:\/\//.test(behind[0] ?? '') ? 'auto' : undefined);
  const remote: Remote | undefined =
    transport === undefined
      ? undefined
      : {
          transport: oneOf('transport', transport, ['http', 'sse', 'auto'] as const),
          headers: pairs('header'),
          oauth: all('oauth').at(-1),
          query: all('query').at(-1),
        };
  return { ...named, settings, remote, env: pairs('env'), own: all('own').at(-1)?.split(','), behind };
}
