// An entry as written, with and without the gateway in front of it.

import type { Pair, ServerSpec } from '../../shared/server-spec.ts';
import type { EntryFormat } from '../clients/client.ts';
import { maskOf } from '../secrets.ts';
import type { Launch } from '../servers/listing.ts';
import { type Reach, withheldFromGateway } from '../servers/reach.ts';
import {
  OAUTH_SECRET_VARIABLE,
  parseServe,
  type Remote,
  type ServeCommand,
  serveArguments,
  URL_VARIABLE,
} from './command.ts';
import { isTareCommand } from './launcher.ts';

export const startsGateway = ({ command, args }: { command: string; args: readonly string[] }): boolean =>
  args[0] === 'serve' && isTareCommand(command);

type Spelling = Pick<EntryFormat, 'variable'>;

/** A header that only quotes a variable goes on using that one, since some clients expand nothing in a value. */
function carried([header, value]: Pair, index: number, { variable }: Spelling): { header: Pair; env: Pair } {
  const [, scheme = '', rest = ''] = /^(\w+ )?(.*)$/s.exec(value) ?? [];
  const quoted = /(\w+)\}$/.exec(rest)?.[1];
  if (quoted && variable(quoted) === rest) return { header: [header, scheme + quoted], env: [quoted, rest] };
  const name = `TARE_HEADER_${index + 1}_${header.toUpperCase().replace(/\W/g, '_')}`;
  return { header: [header, name], env: [name, value] };
}

export interface GatewayEntry extends Omit<ServeCommand, 'behind' | 'remote'> {
  program: string;
  /** How the client reaches the server. */
  launch: Launch;
  reach: Reach;
  /** The secret of the entry's `oauth` block, as written. */
  oauthSecret?: string;
}

export function wrapSpec(spec: ServerSpec, gateway: GatewayEntry, spelling: Spelling): ServerSpec {
  const { program: command, launch, reach, oauthSecret } = gateway;
  if (spec.transport === 'stdio')
    return { ...spec, command, args: [...serveArguments(gateway), spec.command, ...spec.args] };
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
  for (const name of withheldFromGateway(reach)) env.set(name, spelling.variable(name));
  if (!isPlain) env.set(URL_VARIABLE, spec.url);
  if (oauthSecret !== undefined) env.set(OAUTH_SECRET_VARIABLE, oauthSecret);
  const args = [...serveArguments({ ...gateway, remote }), isPlain ? spec.url : URL_VARIABLE];
  return { transport: 'stdio', command, args, env: [...env] };
}

/** The server behind a gateway's entry. Any other entry comes back as it is. */
export function unwrapSpec(spec: ServerSpec): ServerSpec {
  if (spec.transport !== 'stdio' || !startsGateway(spec)) return spec;
  const { remote, behind } = parseServe(spec.args.slice(1));
  const [first = '', ...args] = behind;
  if (!remote) return { ...spec, command: first, args };
  const written = (name: string): string => new Map(spec.env).get(name) ?? '';
  return {
    transport: remote.transport === 'sse' ? 'sse' : 'http',
    url: first === URL_VARIABLE ? written(first) : first,
    headers: remote.headers.map(([header, value]) => [header, value.replace(/\w+$/, written)]),
  };
}
