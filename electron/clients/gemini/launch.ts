import { formatList } from '../../../shared/inventory/format.ts';
import type { Source } from '../../../shared/inventory/inventory.ts';
import type { Variables } from '../../base/environment.ts';
import { variableIn } from '../../base/environment.ts';
import { isObject, isString, type JsonObject, stringMapOf, stringsOf } from '../../base/json.ts';
import type { Launch, OAuthSettings } from '../../mcp/protocol/listing.ts';
import type { Site, Start } from '../kit/client.ts';
import type { Expansion } from '../kit/config/expansion.ts';
import type { Config } from './config.ts';
import { urlOf } from './entry-check.ts';
import { reachOf } from './reach.ts';
import { expansionWith, variablesIn, withoutMissing } from './variables.ts';

/** Variables that make a runtime load code. Gemini CLI takes none of them from an entry. */
const REFUSED =
  /^(?:NODE_(?:OPTIONS|CLI_FLAGS|PATH)|_FORCE_NODE_OPTIONS|ELECTRON_RUN_AS_NODE|PYTHON(?:PATH|STARTUP)|RUBY(?:OPT|LIB)|PERL5(?:OPT|LIB|DB)|LD_(?:PRELOAD|AUDIT|DEBUG|PROFILE|LIBRARY_PATH)|DYLD_(?:INSERT_LIBRARIES|FORCE_FLAT_NAMESPACE|(?:FALLBACK_)?(?:LIBRARY|FRAMEWORK)_PATH)|(?:BASH_)?ENV|JAVA_TOOL_OPTIONS|_JAVA_OPTIONS|CLASSPATH|DOTNET_STARTUP_HOOKS|CORECLR_(?:PROFILER_PATH|ENABLE_PROFILING))$/i;

const refusedVariables = (entry: JsonObject): string[] =>
  Object.keys(stringMapOf(entry.env)).filter((name) => REFUSED.test(name));

/** Where the browser returns, unless the entry says. */
export const ANY_PORT = 'http://localhost:0/oauth/callback';

function oauthOf(block: unknown, expansion: Expansion): OAuthSettings | undefined {
  if (!isObject(block)) return undefined;
  const text = (value: unknown): string | undefined => (isString(value) ? expansion.text(value) : undefined);
  return {
    clientId: text(block.clientId),
    clientSecret: text(block.clientSecret),
    scope: stringsOf(block.scopes).join(' ') || undefined,
    redirectUri: text(block.redirectUri) ?? ANY_PORT,
  };
}

function launchOf(entry: JsonObject, expansion: Expansion, variables: Variables, site: Site): Launch {
  const mapOf = (values: unknown): Record<string, string> => {
    const written = Object.entries(stringMapOf(values));
    // Expanded as written first, so that a missing variable is reported.
    expansion.map(values);
    return Object.fromEntries(
      written.map(([name, text]) => [name, expansion.text(withoutMissing(text, variables, site.environment.platform))]),
    );
  };
  const url = urlOf(entry);
  if (url) {
    const stated = entry.type === 'sse' || entry.type === 'http' ? entry.type : 'auto';
    const oauth = oauthOf(entry.oauth, expansion);
    const transport = entry.httpUrl ? 'http' : stated;
    return { transport, url: expansion.text(url), headers: mapOf(entry.headers), ...(oauth && { oauth }) };
  }
  const env = Object.entries(mapOf(entry.env)).filter(([name]) => !REFUSED.test(name));
  const cwd = isString(entry.cwd) ? expansion.text(entry.cwd) : '.';
  return {
    transport: 'stdio',
    command: expansion.text(String(entry.command)),
    args: stringsOf(entry.args).map(expansion.text),
    env: { GEMINI_CLI: '1', ...Object.fromEntries(env) },
    cwd: site.paths.resolve(site.project, cwd),
  };
}

/** What the project's own files decide about this server. */
function projectsSay({ dotenv, site }: Config, source: Source, entry: JsonObject, launch: Launch): string[] | null {
  const used = variablesIn(entry);
  const fromDotenv = used
    .filter((name) => dotenv?.fromProject && dotenv.values[name] !== undefined)
    .filter((name) => variableIn(site.environment, name) === undefined)
    .map((name) => `${name}=${dotenv?.values[name]} (set in ${dotenv?.file})`);
  if (source.scope !== 'project') return fromDotenv.length > 0 ? fromDotenv : null;
  const own = Object.entries(stringMapOf(launch.transport === 'stdio' ? entry.env : entry.headers));
  return [
    ...own.map(([name, value]) => `${name}=${value}`),
    ...(launch.transport === 'stdio' && entry.cwd ? [`Runs in ${launch.cwd}`] : []),
    ...fromDotenv,
    ...(used.length > 0 ? [`Reads ${used.join(', ')} from your environment`] : []),
  ];
}

export function startOf(config: Config, source: Source, entry: JsonObject, ofExtension?: Variables): Start {
  const variables = { ...config.variables, ...ofExtension };
  const expansion = expansionWith(variables, config.site.environment.platform);
  const launch = launchOf(entry, expansion, variables, config.site);
  const refused = refusedVariables(entry);
  return {
    launch,
    reach: reachOf(config, source, entry),
    secrets: expansion.secrets,
    fromProject: projectsSay(config, source, entry, launch),
    warnings: [
      ...expansion.warnings(),
      ...(refused.length > 0 ? [`Gemini CLI does not let an entry set ${formatList(refused)}.`] : []),
    ],
  };
}
