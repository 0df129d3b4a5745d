import { parseEnv } from 'node:util';
import { settingsIn } from '../../../../shared/base/entry-settings.ts';
import { variableIn, variableKey } from '../../../base/environment.ts';
import { entriesOf, isObject, isString, type JsonObject, stringMapOf, stringsOf, valueAt } from '../../../base/json.ts';
import type { Reach } from '../../../mcp/network/reach.ts';
import type { Launch, OAuthSettings } from '../../../mcp/protocol/listing.ts';
import type { Expansion } from '../config/expansion.ts';
import { networkRulesOf } from '../config/networks.ts';
import type { Config } from './config.ts';
import type { Description } from './description.ts';

export interface EnvFile {
  file: string;
  /** Null where it cannot be read. */
  values: Record<string, string> | null;
}

export const urlOf = ({ urlKeys }: Description, entry: JsonObject): string | undefined =>
  urlKeys
    .map((key) => entry[key])
    .filter(isString)
    .find(Boolean);

/** People write a port or a flag without quotes. */
export const environmentIn = (entry: JsonObject): Record<string, string> =>
  Object.fromEntries(
    entriesOf(entry.env).flatMap(([name, value]) => (typeof value === 'object' ? [] : [[name, String(value)]])),
  );

/** Why the client would start nothing for this entry, if so. */
export function entryFlaw(client: Description, entry: unknown): string | undefined {
  if (!isObject(entry)) return 'its entry is not an object';
  if (urlOf(client, entry)) return undefined;
  if (!isString(entry.command) || entry.command === '') {
    const [urlKey] = client.urlKeys;
    return urlKey ? `it has no "command" or "${urlKey}"` : 'it has no "command", and this file takes no remote server';
  }
  const { args = [] } = entry;
  return Array.isArray(args) && args.every(isString) ? undefined : '"args" has to be a list of strings';
}

const withHome = ({ client, site }: Config, text: string): string =>
  client.expandsHome ? text.replace(/^~(?=$|[\\/])/, () => site.environment.home) : text;

function pathAt(config: Config, entry: JsonObject, key: 'cwd' | 'envFile', expansion: Expansion): string | null {
  const { client, site } = config;
  const written = entry[key];
  if (!client.keys.includes(key) || !isString(written)) return null;
  return site.paths.resolve(site.project, withHome(config, expansion.text(written)));
}

export function envFileOf(config: Config, entry: JsonObject, expansion: Expansion): EnvFile | null {
  const file = urlOf(config.client, entry) ? null : pathAt(config, entry, 'envFile', expansion);
  if (file === null) return null;
  const { text } = config.site.files.text(file);
  return { file, values: text === null ? null : stringMapOf({ ...parseEnv(text) }) };
}

function oauthOf(client: Description, entry: JsonObject, expansion: Expansion): OAuthSettings | undefined {
  const { clientId, clientSecret, scopes: scope } = settingsIn(entry, client.signInKeys ?? []);
  if (!clientId && !clientSecret && !scope) return undefined;
  const text = (written?: string): string | undefined => written && expansion.text(written);
  return {
    clientId: text(clientId),
    clientSecret: text(clientSecret),
    scope,
    redirectUri: clientId && client.redirectUri,
  };
}

export function launchOf(config: Config, entry: JsonObject, expansion: Expansion, envFile: EnvFile | null): Launch {
  const { client, site } = config;
  const url = urlOf(client, entry);
  if (url) {
    const oauth = oauthOf(client, entry, expansion);
    const transport = entry.type === 'sse' ? 'sse' : 'auto';
    return { transport, url: expansion.text(url), headers: expansion.map(entry.headers), ...(oauth && { oauth }) };
  }
  const word = (written: string): string => withHome(config, expansion.text(written));
  const [command, args] = [word(String(entry.command)), stringsOf(entry.args).map(word)];
  const env = { ...envFile?.values, ...expansion.map(environmentIn(entry)) };
  const inherited = client.appendsPath && env.PATH !== undefined && variableIn(site.environment, 'PATH');
  return {
    transport: 'stdio',
    command,
    args,
    env: inherited ? { ...env, PATH: inherited + site.paths.delimiter + env.PATH } : env,
    cwd: pathAt(config, entry, 'cwd', expansion) ?? (client.startsIn === 'home' ? site.environment.home : site.project),
  };
}

/** An entry takes a variable away by setting it to null. */
export function reachOf({ client, site }: Config, entry: JsonObject): Reach {
  const { variables, platform } = site.environment;
  const passes = (name: string): boolean =>
    valueAt(entry.env, name) !== null && (client.inherits?.includes(variableKey(name, platform)) ?? true);
  return { variables, passes, rules: networkRulesOf(client.id, variables) };
}
