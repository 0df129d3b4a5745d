import type { Source } from '../../../shared/inventory/inventory.ts';
import type { Variables } from '../../base/environment.ts';
import { variableIn } from '../../base/environment.ts';
import { isObject, isString, stringMapOf, stringsOf, valueAt } from '../../base/json.ts';
import type { Launch, OAuthSettings } from '../../mcp/protocol/listing.ts';
import type { Start } from '../kit/client.ts';
import { Expansion } from '../kit/config/expansion.ts';
import { type Config, configuredVariables, envOf } from './config.ts';
import { OPTION } from './plugin-servers.ts';
import { reachOf, withHelper } from './reach.ts';

export const VARIABLE = /\$\{(?<name>(?:user_config\.)?[A-Za-z_]\w*)(?::-(?<fallback>[^}]*))?\}/g;

/** Variables that tune Claude Code itself. A server gets them too, but they cannot change what it runs. */
const tunesClient = (name: string): boolean =>
  /^(?:CLAUDE_CODE_|ANTHROPIC_|DISABLE_|MAX_|BASH_(?:DEFAULT|MAX)_|ENABLE_TOOL_SEARCH$|MCP_(?:TOOL_)?TIMEOUT$)/.test(
    name,
  );

const variablesIn = (entry: unknown): string[] =>
  [...JSON.stringify(entry).matchAll(VARIABLE)].map(([, name]) => name ?? '');

/** A missing variable stays as written, and an empty one does not take the default. */
function expansionWith(variables: Variables, platform: NodeJS.Platform): Expansion {
  return new Expansion((text, note) =>
    text.replace(VARIABLE, (written, name: string, fallback: string | undefined) => {
      const value = variableIn({ variables, platform }, name) ?? fallback;
      note(name, value);
      return value ?? written;
    }),
  );
}

function oauthOf(block: unknown, expansion: Expansion): OAuthSettings | undefined {
  if (!isObject(block)) return undefined;
  const { clientId, callbackPort } = block;
  return {
    clientId: isString(clientId) ? expansion.text(clientId) : undefined,
    redirectUri: `http://localhost:${callbackPort ?? 0}/callback`,
  };
}

function launchOf(entry: unknown, expansion: Expansion, project: string, env: Record<string, string>): Launch {
  const type = valueAt(entry, 'type') ?? 'stdio';
  const text = (key: string): string => expansion.text(String(valueAt(entry, key)));
  if (type !== 'stdio') {
    const headers = expansion.map(valueAt(entry, 'headers'));
    const oauth = oauthOf(valueAt(entry, 'oauth'), expansion);
    return {
      transport: type === 'sse' || type === 'ws' ? type : 'http',
      url: text('url'),
      headers,
      ...(oauth && { oauth }),
    };
  }
  return {
    transport: 'stdio',
    command: text('command'),
    args: stringsOf(valueAt(entry, 'args')).map(expansion.text),
    env: { ...env, CLAUDECODE: '1', CLAUDE_PROJECT_DIR: project, ...expansion.map(valueAt(entry, 'env')) },
    cwd: project,
  };
}

/** What the project's own files decide about this server. Their `env` reaches every server, the user's too. */
function projectsSay(config: Config, source: Source, entry: unknown, launch: Launch): string[] | null {
  const used = variablesIn(entry);
  const settings = config.settings
    .filter(({ scope }) => scope === 'project' || scope === 'local')
    .flatMap((layer) =>
      Object.entries(envOf(layer.value))
        .filter(
          ([name]) => used.includes(name) || ((launch.transport === 'stdio' || launch.helper) && !tunesClient(name)),
        )
        .map(([name, value]) => `${name}=${value} (set in ${layer.file})`),
    );
  if (source.scope !== 'project') return settings.length > 0 ? settings : null;
  const own = Object.entries(stringMapOf(valueAt(entry, launch.transport === 'stdio' ? 'env' : 'headers')));
  const reads = used.length > 0 ? [`Reads ${[...new Set(used)].join(', ')} from your environment`] : [];
  const runs = launch.transport !== 'stdio' && launch.helper ? [`Runs ${launch.helper.command} for its headers`] : [];
  return [...runs, ...own.map(([name, value]) => `${name}=${value}`), ...settings, ...reads];
}

/** `plugin` holds the variables that a plugin's server gets beside the others. */
export function startOf(
  config: Config,
  source: Source,
  entry: unknown,
  plugin: Record<string, string>,
  name: string,
): Start {
  const { project, environment } = config.site;
  const configured = configuredVariables(config);
  const expansion = expansionWith({ ...environment.variables, ...configured, ...plugin }, environment.platform);
  // Left out so that changing one does not void the server's cached listing.
  const passed = Object.entries(configured).filter(([variable]) => !tunesClient(variable));
  const own = Object.entries(plugin).filter(([variable]) => !variable.startsWith(OPTION));
  const env = Object.fromEntries([...passed, ...own]);
  const plain = launchOf(entry, expansion, project, env);
  const launch = withHelper(config, plain, { name, source, entry, env, secrets: expansion.secrets });
  const fromProject = projectsSay(config, source, entry, launch);
  return { launch, reach: reachOf(config, source, launch), fromProject, ...expansion.findings() };
}
