import type { Source } from '../../../shared/inventory/inventory.ts';
import { isString, valueAt } from '../../base/json.ts';
import { maskOfValues } from '../../base/secrets.ts';
import { deadlinesOf, positive, type Reach } from '../../mcp/network/reach.ts';
import type { Launch } from '../../mcp/protocol/listing.ts';
import { networkRulesOf } from '../kit/config/networks.ts';
import { type Config, configuredVariables } from './config.ts';

const DEFAULT_DEADLINE_MS = 30_000;
const CREDENTIAL_NAME = /(?:^|_)(?:TOKEN|SECRET|PASSWORD|PASSWD|PASS|KEY|AUTH|CREDENTIALS?|PAT|COOKIE|DSN)(?:$|_)/i;

/** A helper that someone else wrote gets none of the person's credentials. */
const isOthers = ({ scope }: Source): boolean => scope === 'project' || scope === 'plugin';
const isHarmless = (name: string, value: string): boolean =>
  !CREDENTIAL_NAME.test(name) && !/:\/\/[^\s/:@]*:[^\s/@]+@/.test(value);

interface Helped {
  name: string;
  source: Source;
  entry: unknown;
  /** What the settings and a plugin add to the environment. */
  env: Record<string, string>;
  secrets: string[];
}

/** The command goes to the shell as it is written. */
export function withHelper({ site, locations }: Config, launch: Launch, helped: Helped): Launch {
  const { name, source, entry, secrets } = helped;
  const command = valueAt(entry, 'headersHelper');
  if (launch.transport === 'stdio' || !isString(command) || command === '') return launch;
  const env = {
    ...Object.fromEntries(Object.entries(helped.env).filter((pair) => !isOthers(source) || isHarmless(...pair))),
    CLAUDE_CODE_MCP_SERVER_NAME: name,
    CLAUDE_CODE_MCP_SERVER_URL: isOthers(source) ? maskOfValues(secrets)(launch.url) : launch.url,
  };
  const inProject = source.scope === 'project' || source.scope === 'local';
  const own = inProject ? site.project : site.paths.dirname(locations.userSettings);
  const cwd = helped.env.CLAUDE_PLUGIN_ROOT ?? own;
  return { ...launch, helper: { command, env, cwd, optional: true } };
}

export function reachOf(config: Config, source: Source, launch: Launch): Reach {
  const configured = configuredVariables(config);
  const isProjects = ({ scope }: Source): boolean => scope === 'project' || scope === 'local';
  const own = configuredVariables({ ...config, settings: config.settings.filter((layer) => !isProjects(layer)) });
  const variables = { ...config.site.environment.variables, ...own };
  const ofProject = Object.fromEntries(Object.entries(configured).filter(([name, value]) => variables[name] !== value));
  const timeoutMs = positive(ofProject.MCP_TIMEOUT ?? variables.MCP_TIMEOUT) ?? DEFAULT_DEADLINE_MS;
  return {
    variables,
    ofProject,
    ...('helper' in launch && isOthers(source) && { passes: isHarmless }),
    rules: networkRulesOf('claude-code', variables),
    deadlines: deadlinesOf('MCP_TIMEOUT', timeoutMs),
  };
}
