// One entry's `env` serves two programs. What would steer the gateway stands there under another name until the
// server starts, and what the client passes for the gateway alone never reaches the server.
import type { Pair } from '../../../shared/base/server-spec.ts';
import type { ServeCommand } from './command.ts';

/** They say where the person's files and sign-ins are. */
const FINDS_FILES =
  /^(?:HOME|USERPROFILE|(?:LOCAL)?APPDATA|ProgramData|XDG_\w+|DBUS_SESSION_BUS_ADDRESS|TARE_(?:HOME|SYSTEM_DIR|KEYRING))$/i;
/** They decide which Tare and which Node start, and what these load. */
const STEERS_RUNTIME =
  /^(?:PATH(?:EXT)?|TMPDIR|TE?MP|NODE_(?:OPTIONS|PATH)|(?:NODENV|(?:ASDF|MISE)_NODE(?:JS)?)_VERSION|OPENSSL_CONF|(?:ELECTRON|LD|DYLD)_\w+)$/i;
/** The launcher is a shell script. A shell acts on these or sets them anew, and drops a name that it cannot spell. */
const LOST_IN_SHELL = /^(?:(?:BASH_)?ENV|SHELLOPTS|(?:OLD)?PWD|IFS|PS\d|SHLVL|_|runtime|script|other)$|\W|^\d/;
const CARRIER = 'TARE_ENV_';

/** Names the folder of a session that `tare run` started. */
export const SESSION_VARIABLE = 'TARE_SESSION';

export const findsFiles = (name: string): boolean => FINDS_FILES.test(name);

export const disturbsGateway = (name: string): boolean =>
  findsFiles(name) || STEERS_RUNTIME.test(name) || LOST_IN_SHELL.test(name);

/** Only the gateway reads it, to hand it on. */
export const isCarrier = (name: string): boolean => /^TARE_(?:ENV_\w+|HEADER_\w+|SERVER_URL|OAUTH_SECRET)$/.test(name);

/** Each of these names, with the variable that carries its value past the gateway. */
export const carriersFor = (names: readonly string[]): Pair[] =>
  names.map((name, index) => [name, CARRIER + (/\W/.test(name) ? `${index + 1}_${name.replace(/\W/g, '_')}` : name)]);

/** What the server gets of the gateway's variables, in their order. Its own come last where a name is there twice. */
export function forServer<Value>(
  { env = [], own = [] }: Pick<ServeCommand, 'env' | 'own'>,
  variables: readonly (readonly [string, Value])[],
): [string, Value][] {
  const names = new Map(env.map(([name, carrier]) => [carrier, name]));
  const kept = variables
    .filter(([name]) => !own.includes(name) && name !== SESSION_VARIABLE)
    .map(([name, value]): [string, Value] => [names.get(name) ?? name, value]);
  return [...new Map([...kept, ...carriedIn(env, variables)])];
}

/** The variables that were carried, under their own names. */
export function carriedIn<Value>(
  env: readonly Pair[],
  variables: readonly (readonly [string, Value])[],
): [string, Value][] {
  return env.flatMap(([name, carrier]) =>
    variables.filter(([known]) => known === carrier).map(([, value]): [string, Value] => [name, value]),
  );
}
