import { variablesOf } from '../../../mcp/network/network.ts';
import { carriersFor, disturbsGateway, forServer } from '../../../slim/entry/variables.ts';
import { homingOf, movesHome } from '../config/homes.ts';
// An entry as written, with and without the gateway in front of it.

import type { Pair, ServerSpec } from '../../../../shared/base/server-spec.ts';
import { maskOf } from '../../../base/secrets.ts';
import { type Reach, withheldFromGateway } from '../../../mcp/network/reach.ts';
import type { Launch } from '../../../mcp/protocol/listing.ts';
import {
  OAUTH_SECRET_VARIABLE,
  parseServe,
  type Remote,
  type ServeCommand,
  serveArguments,
  URL_VARIABLE,
} from '../../../slim/entry/command.ts';
import { isTareCommand } from '../../../slim/entry/launcher.ts';
import type { EntryFormat } from '../client.ts';

export const startsGateway = ({ command, args }: { command: string; args: readonly string[] }): boolean =>
  args[0] === 'serve' && isTareCommand(command);

type LocalSpec = Extract<ServerSpec, { transport: 'stdio' }>;
type Spelling = Pick<EntryFormat, 'variable'>;

/** A header that only quotes a variable goes on using that one, since some clients expand nothing in a value. */
function carried([header, value]: Pair, index: number, { variable }: Spelling): { header: Pair; env: Pair } {
  const [, scheme = '', rest = ''] = /^(\w+ )?(.*)$/s.exec(value) ?? [];
  const quoted = /(\w+)\}$/.exec(rest)?.[1];
  if (quoted && variable(quoted) === rest) return { header: [header, scheme + quoted], env: [quoted, rest] };
  const name = `TARE_HEADER_${index + 1}_${header.toUpperCase().replace(/\W/g, '_')}`;
  return { header: [header, name], env: [name, value] };
}

export interface GatewayEntry extends Omit<ServeCommand, 'behind' | 'remote' | 'env' | 'own'> {
  program: string;
  /** How the client reaches the server. */
  launch: Launch;
  reach: Reach;
  /** The secret of the entry's `oauth` block, as written. */
  oauthSecret?: string;
  /** What an earlier entry for the gateway had. */
  earlier: readonly Pair[];
  /** A variable that has to keep its name, since the client adds to its value. */
  stays?: RegExp;
}

/** What leads to Tare's sign-in: its folder, and the desktop's keyring. */
const FINDS_SIGN_IN = ['TARE_HOME', 'XDG_DATA_HOME', 'TARE_KEYRING', 'DBUS_SESSION_BUS_ADDRESS', 'XDG_RUNTIME_DIR'];

const someOf = (names: string[]): string[] | undefined => (names.length > 0 ? [...new Set(names)] : undefined);

function wrapLocal(spec: LocalSpec, gateway: GatewayEntry, { variable }: Spelling): ServerSpec {
  const { program: command, client, launch, stays } = gateway;
  const passed = spec.env.filter(([name, value]) => value === variable(name)).map(([name]) => name);
  const moved = spec.env
    .map(([name]) => name)
    .filter((name) => !passed.includes(name) && !stays?.test(name))
    // A variable that the client drops must not reach the server under another name.
    .filter((name) => 'env' in launch && Object.hasOwn(launch.env, name))
    .filter((name) => disturbsGateway(name) || movesHome(client, name));
  const env = carriersFor(moved);
  const own = someOf((homingOf(client).withholds ?? []).filter((name) => !passed.includes(name)));
  const carriers = new Map(env);
  return {
    ...spec,
    command,
    args: [...serveArguments({ ...gateway, env, own }), spec.command, ...spec.args],
    env: [
      ...spec.env.map(([name, value]): Pair => [carriers.get(name) ?? name, value]),
      ...(own ?? []).map((name): Pair => [name, variable(name)]),
    ],
  };
}

export function wrapSpec(spec: ServerSpec, gateway: GatewayEntry, spelling: Spelling): ServerSpec {
  if (spec.transport === 'stdio') return wrapLocal(spec, gateway, spelling);
  const { program: command, client, launch, reach, oauthSecret, earlier } = gateway;
  const headers = spec.headers.map((pair, index) => carried(pair, index, spelling));
  const { transport, oauth } = launch.transport === 'stdio' ? { ...spec, oauth: undefined } : launch;
  const remote: Remote = {
    transport: transport === 'ws' ? 'http' : transport,
    query: 'url' in launch && URL.canParse(launch.url) ? reach.queryFor?.(new URL(launch.url)) : undefined,
    headers: headers.map(({ header }) => header),
    oauth: oauth === undefined ? undefined : JSON.stringify(oauth && { ...oauth, clientSecret: undefined }),
  };
  const isPlain = !/[?{$]/.test(spec.url) && maskOf([])(spec.url) === spec.url;
  const env = new Map(headers.map((one) => one.env));
  // By name alone, so that the gateway takes the client's way to the server on every machine.
  const network = variablesOf(reach.rules);
  const { withholds } = homingOf(client);
  const own = someOf(withholds ? [...withholds, ...FINDS_SIGN_IN] : []);
  const named = [
    ...earlier
      .filter(([name, value]) => network.includes(name) && value === spelling.variable(name))
      .map(([name]) => name),
    ...withheldFromGateway(reach),
    ...(own ?? withheldFromGateway(reach, FINDS_SIGN_IN)),
  ];
  for (const name of named) env.set(name, spelling.variable(name));
  if (!isPlain) env.set(URL_VARIABLE, spec.url);
  if (oauthSecret !== undefined) env.set(OAUTH_SECRET_VARIABLE, oauthSecret);
  const args = [...serveArguments({ ...gateway, remote, own }), isPlain ? spec.url : URL_VARIABLE];
  return { transport: 'stdio', command, args, env: [...env] };
}

/** The server behind a gateway's entry. Any other entry comes back as it is. */
export function unwrapSpec(spec: ServerSpec): ServerSpec {
  if (spec.transport !== 'stdio' || !startsGateway(spec)) return spec;
  const gateway = parseServe(spec.args.slice(1));
  const { remote, behind } = gateway;
  const [first = '', ...args] = behind;
  if (!remote) return { ...spec, command: first, args, env: forServer(gateway, spec.env) };
  const written = (name: string): string => new Map(spec.env).get(name) ?? '';
  return {
    transport: remote.transport === 'sse' ? 'sse' : 'http',
    url: first === URL_VARIABLE ? written(first) : first,
    headers: remote.headers.map(([header, value]) => [header, value.replace(/\w+$/, written)]),
  };
}
