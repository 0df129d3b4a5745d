import type { Variables } from '../../base/environment.ts';
import { isObject, type JsonObject, valueAt } from '../../base/json.ts';
import { type Deadlines, deadlinesOf, positive, type Reach } from '../../mcp/network/reach.ts';
import { networkRulesOf } from '../kit/config/networks.ts';
import type { Config } from './config.ts';

const DEFAULT_DEADLINE_MS = 30_000;
const LOOPBACK = ['127.0.0.1', 'localhost', '::1'];
const KEEPS_ITS_ADDRESS = /\.googleapis\.com$|(?:^|\.)zohomcp\.[a-z.]+$|^(?:localhost|\[::1\]|127(?:\.\d+){3})$/;

/** OpenCode 2 has one for each step, and takes what an entry leaves out from `mcp.timeout`. */
function deadlinesIn({ layers, major }: Config, { timeout }: JsonObject): Deadlines {
  const forStep = (stated: unknown, step: string): number | undefined =>
    positive(isObject(stated) ? stated[step] : stated);
  const shared = (step: string): (number | undefined)[] =>
    layers.map(
      ({ value }) =>
        forStep(valueAt(value, 'mcp', 'timeout'), step) ??
        (step === 'catalog' ? positive(valueAt(value, 'experimental', 'mcp_timeout')) : undefined),
    );
  const limit = (step: string): number =>
    forStep(timeout, step) ?? (major === 2 ? shared(step).findLast(Boolean) : undefined) ?? DEFAULT_DEADLINE_MS;
  return deadlinesOf('"timeout" in its entry', limit('startup'), limit('catalog'));
}

/** OpenCode 2 joins both spellings of the list, and adds this machine. What it starts inherits that. */
function sparingLoopback(variables: Variables): Variables {
  const hosts = [variables.NO_PROXY, variables.no_proxy].flatMap((list) => list?.split(',') ?? []);
  const joined = [...new Set([...hosts, ...LOOPBACK])].filter(Boolean).join();
  return { ...variables, NO_PROXY: joined, no_proxy: joined };
}

/** With a code mode of its own, OpenCode 2 asks a server for its plain tools. Some list others without that. */
const withoutCodeMode = ({ hostname, searchParams }: URL): string | undefined =>
  searchParams.has('codemode') || KEEPS_ITS_ADDRESS.test(hostname) ? undefined : 'codemode=false';

export function reachOf(config: Config, entry: JsonObject): Reach {
  const { major, site } = config;
  const variables = major === 2 ? sparingLoopback(site.environment.variables) : site.environment.variables;
  return {
    variables,
    rules: networkRulesOf('opencode', variables),
    deadlines: deadlinesIn(config, entry),
    ...(major === 2 && entry.codemode !== false && { queryFor: withoutCodeMode }),
  };
}
