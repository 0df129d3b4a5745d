import { variableIn } from '../../base/environment.ts';
import { entriesOf, isString, itemsOf, stringMapOf, stringsOf, valueAt } from '../../base/json.ts';
import type { Launch, OAuthSettings } from '../../mcp/protocol/listing.ts';
import type { Site, Start } from '../kit/client.ts';
import { Expansion } from '../kit/config/expansion.ts';
import { decidingLayer } from '../kit/config/layers.ts';
import { startsGateway } from '../kit/slim/spec.ts';
import { type Config, entryPath, mergedEntry } from './config.ts';
import { LAUNCH_KEYS } from './entry-check.ts';
import { reachOf } from './reach.ts';

function oauthOf(entry: unknown): OAuthSettings | undefined {
  const [clientId, secret, port] = ['client_id', 'client_secret', 'callback_port'].map((key) =>
    valueAt(entry, 'oauth', key),
  );
  const scope = stringsOf(valueAt(entry, 'scopes')).join(' ') || undefined;
  if (!isString(clientId) && !scope && !port) return undefined;
  return {
    clientId: isString(clientId) ? clientId : undefined,
    ...(isString(secret) && { clientSecret: secret }),
    scope,
    redirectUri: port ? `http://127.0.0.1:${port}/callback` : undefined,
  };
}

/** The gateway asks for some variables in case they are set, so their absence is no news. */
function askedByGateway(entry: unknown): string[] {
  const args = stringsOf(valueAt(entry, 'args'));
  if (!startsGateway({ command: String(valueAt(entry, 'command')), args })) return [];
  const flags = args.slice(0, args.indexOf('--'));
  return flags.flatMap((word, at) => (flags[at - 1] === '--own' ? word.split(',') : []));
}

/** Codex expands nothing inside a value. Some keys name a variable instead, and `lookUp` gives its value. */
function launchOf(entry: unknown, { paths, project }: Site, lookUp: (name: string) => string): Launch {
  const field = (key: string): unknown => valueAt(entry, key);
  const fromVariables = (pairs: [string, unknown][]): [string, string][] =>
    pairs.flatMap(([key, name]): [string, string][] => (isString(name) && lookUp(name) ? [[key, lookUp(name)]] : []));
  const passedBy = (key: string): Record<string, string> => {
    const names = itemsOf(field(key)).map((item) => valueAt(item, 'name') ?? item);
    return Object.fromEntries(fromVariables(names.map((name) => [String(name), name])));
  };
  if (field('command') === undefined) {
    const [command, oauth] = [field('http_headers_helper'), oauthOf(entry)];
    const named = fromVariables(entriesOf(field('env_http_headers')));
    const bearer = fromVariables([['Authorization', field('bearer_token_env_var')]]);
    const headers = Object.fromEntries([...named, ...bearer.map(([key, token]) => [key, `Bearer ${token}`])]);
    return {
      transport: 'http',
      url: String(field('url')),
      headers: { ...stringMapOf(field('http_headers')), ...headers },
      ...(oauth && { oauth }),
      ...(isString(command) && {
        helper: { command, env: passedBy('http_headers_helper_env_vars'), cwd: project, yields: true },
      }),
    };
  }
  return {
    transport: 'stdio',
    command: String(field('command')),
    args: stringsOf(field('args')),
    env: {
      ...passedBy('env_vars'),
      ...stringMapOf(field('env')),
    },
    cwd: paths.resolve(project, String(field('cwd') ?? '.')),
  };
}

export function startOf({ site, layers }: Config, name: string, entry: unknown): Start {
  const reach = reachOf(site, entry);
  const optional = askedByGateway(entry);
  const expansion = new Expansion((variable, note) => {
    const value = variableIn({ ...site.environment, variables: reach.variables }, variable);
    if (!optional.includes(variable)) note(variable, value);
    return value ?? '';
  });
  const launch = launchOf(entry, site, expansion.text);
  const launchKeys = [...new Set([...LAUNCH_KEYS, 'http_headers_helper_env_vars'])].filter(
    (key) => valueAt(entry, key) !== undefined,
  );
  const written = launchKeys.map((key) => `${key} = ${JSON.stringify(valueAt(entry, key))}`);
  // A project that turns on what the user has off decides that it runs, just as one that names the command.
  const ownLayers = layers.filter(({ scope }) => scope !== 'project');
  const revived = valueAt(entry, 'enabled') !== false && valueAt(mergedEntry(ownLayers, name), 'enabled') === false;
  const shaped = launchKeys.some((key) => decidingLayer(layers, ...entryPath(name, key))?.scope === 'project');
  const unexpanded = written.some((line) => !line.startsWith('http_headers_helper') && /\$\{\w+\}/.test(line))
    ? ['Codex expands no variables in an entry, so it passes them on as they are written.']
    : [];
  return {
    launch,
    reach,
    secrets: expansion.secrets,
    fromProject: shaped || revived ? written : null,
    warnings: [...expansion.warnings(), ...unexpanded],
  };
}
