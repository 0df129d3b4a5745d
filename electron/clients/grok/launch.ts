import type { Variables } from '../../base/environment.ts';
import { variableIn } from '../../base/environment.ts';
import { isString, stringMapOf, stringsOf, valueAt } from '../../base/json.ts';
import { deadlinesOf, positive, type Reach } from '../../mcp/network/reach.ts';
import type { Launch, OAuthSettings } from '../../mcp/protocol/listing.ts';
import type { Start } from '../kit/client.ts';
import { Expansion } from '../kit/config/expansion.ts';
import { networkRulesOf } from '../kit/config/networks.ts';
import type { Config } from './config.ts';
import type { Declared } from './declared.ts';
import { isRemote } from './entry-check.ts';

export const VARIABLE = /\$(?:\$|(?<bare>[A-Za-z_]\w*)|\{(?<name>[A-Za-z_]\w*)(?::-(?<fallback>[^}]*))?\})/g;
const DEFAULT_DEADLINE_MS = 30_000;
const NAMING_KEYS = ['bearer_token_env_var', 'oauth_client_secret_env_var'];

function variablesIn(entry: unknown): string[] {
  const written = [...JSON.stringify(entry).matchAll(VARIABLE)].map(([, bare, braced]) => bare ?? braced);
  return [...new Set([...written, ...NAMING_KEYS.map((key) => valueAt(entry, key))].filter(isString))];
}

/** A missing variable stays as written, an empty one does not take the default, and `$$` gives `$`. */
function expansionWith(variables: Variables, platform: NodeJS.Platform, passes: 1 | 2): Expansion {
  return new Expansion((text, note) => {
    const expand = (input: string): string =>
      input.replace(VARIABLE, (written, bare?: string, braced?: string, fallback?: string) => {
        const name = bare ?? braced;
        if (name === undefined) return '$';
        const value = variableIn({ variables, platform }, name) ?? fallback;
        note(name, value);
        return value ?? written;
      });
    return passes === 1 ? expand(text) : expand(expand(text));
  });
}

function oauthOf(
  entry: unknown,
  expansion: Expansion,
  named: (key: string) => string | undefined,
): OAuthSettings | undefined {
  const clientId = valueAt(entry, 'oauth_client_id') ?? valueAt(entry, 'oauth', 'clientId');
  if (!isString(clientId)) return undefined;
  return {
    clientId: expansion.text(clientId),
    clientSecret: named('oauth_client_secret_env_var'),
    scope: stringsOf(valueAt(entry, 'oauth_scopes')).join(' ') || undefined,
  };
}

/** Grok starts every server in the project folder, whatever its entry's `cwd` says. */
function launchOf(entry: unknown, expansion: Expansion, project: string): Launch {
  const text = (key: string): string => expansion.text(String(valueAt(entry, key)));
  if (!isRemote(entry)) {
    const [args, env] = [stringsOf(valueAt(entry, 'args')).map(expansion.text), expansion.map(valueAt(entry, 'env'))];
    return { transport: 'stdio', command: text('command'), args, env, cwd: project };
  }
  const named = (key: string): string | undefined => {
    const name = valueAt(entry, key);
    const value = isString(name) ? expansion.text(`\${${name}}`) : undefined;
    if (value === undefined || value === `\${${name}}`) return undefined;
    expansion.secrets.push(value);
    return value;
  };
  const [token, oauth] = [named('bearer_token_env_var'), oauthOf(entry, expansion, named)];
  return {
    transport: valueAt(entry, 'type') === 'sse' ? 'sse' : 'http',
    url: text('url'),
    headers: { ...expansion.map(valueAt(entry, 'headers')), ...(token && { Authorization: `Bearer ${token}` }) },
    ...(oauth && { oauth }),
  };
}

function projectsSay({ entry }: Declared): string[] {
  const own = Object.entries(stringMapOf(valueAt(entry, isRemote(entry) ? 'headers' : 'env')));
  const used = variablesIn(entry);
  const reads = used.length > 0 ? [`Reads ${used.join(', ')} from your environment`] : [];
  return [...own.map(([name, value]) => `${name}=${value}`), ...reads];
}

function reachOf(variables: Variables, entry: unknown): Reach {
  const timeoutMs =
    positive(valueAt(entry, 'startup_timeout_sec'), 1000) ??
    positive(variables.MCP_TIMEOUT) ??
    positive(variables.GROK_MCP_STARTUP_TIMEOUT_SECS, 1000) ??
    DEFAULT_DEADLINE_MS;
  const deadlines = deadlinesOf('startup_timeout_sec in its entry', timeoutMs);
  return { variables, rules: networkRulesOf('grok', variables), deadlines };
}

export function startOf(config: Config, declared: Declared): Start {
  const { source, entry, native, ofFolder, pluginRoot } = declared;
  const { project, environment } = config.site;
  const plugin = pluginRoot === undefined ? {} : { GROK_PLUGIN_ROOT: pluginRoot, CLAUDE_PLUGIN_ROOT: pluginRoot };
  // Grok expands its own files as it loads them, and every entry once more as it starts the server.
  const expansion = expansionWith({ ...environment.variables, ...plugin }, environment.platform, native ? 2 : 1);
  const launch = launchOf(entry, expansion, project);
  const fromProject = ofFolder && source.scope !== 'local' ? projectsSay(declared) : null;
  return { launch, reach: reachOf(environment.variables, entry), fromProject, ...expansion.findings() };
}
