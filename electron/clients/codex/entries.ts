import type { SettingKey } from '../../../shared/base/entry-settings.ts';
import type { Pair, ServerSpec } from '../../../shared/base/server-spec.ts';
import type { Scope } from '../../../shared/inventory/inventory.ts';
import { isString, type JsonObject, stringsOf, valueAt } from '../../base/json.ts';
import type { EntryFormat, EntryPlace, ServerEntry } from '../kit/client.ts';
import { variable } from '../kit/config/dollar-variables.ts';
import { callbackPortOf, mapOf, pairsOf } from '../kit/config/entry-fields.ts';
import { type EntryText, type Field, textWith, variableOf } from '../kit/references.ts';
import { isEditable } from '../kit/rules/candidates.ts';
import { type Config, entryIn, entryPath } from './config.ts';
import { definesServer, nameFlaw } from './entry-check.ts';
import { projectFile, userFile } from './locations.ts';

const SETTINGS: SettingKey[] = [
  { setting: 'startMs', key: 'startup_timeout_sec', form: 'seconds' },
  { setting: 'startMs', key: 'startup_timeout_ms', readOnly: true },
  { setting: 'callMs', key: 'tool_timeout_sec', form: 'seconds' },
  { setting: 'cwd', key: 'cwd' },
  { setting: 'scopes', key: 'scopes', form: 'list' },
  { setting: 'clientId', key: 'oauth.client_id' },
  { setting: 'clientSecret', key: 'oauth.client_secret' },
  { setting: 'callbackPort', key: 'oauth.callback_port' },
];

/** Codex has keys for variables, and no syntax. In a form they are spelled as in other clients. */
const variableIn = (text: string): string | undefined => /^\$\{(\w+)\}$/.exec(text)?.[1];

const read = (text: string): EntryText => textWith(text, /\$\{(?<name>\w+)\}/g, variableOf);

const bearerIn = ([name, value]: Pair): string | undefined =>
  /^authorization$/i.test(name) && value.startsWith('Bearer ') ? variableIn(value.slice('Bearer '.length)) : undefined;

function variableFlaw({ group, name = '' }: Field, text: EntryText): string | undefined {
  const value = text
    .map((part) => (isString(part) ? part : part.kind === 'variable' ? variable(part.name) : part.written))
    .join('');
  if (group === 'env') {
    return variableIn(value) === name
      ? undefined
      : `passes a variable on only whole and under its own name. Set ${name} itself in your environment, and write ${variable(name)}.`;
  }
  if (group !== 'headers')
    return 'fills in no variable there. Write the value in its place, or pass it as a variable or a header.';
  return (variableIn(value) ?? bearerIn([name, value]))
    ? undefined
    : 'takes a variable only as a whole header, or as a bearer token. Put the whole value into one variable.';
}

const flawOf = ({ transport }: ServerSpec): string | undefined =>
  transport === 'sse'
    ? "Codex does not speak SSE. Use the server's HTTP address, which often ends in /mcp."
    : undefined;

function specOf(entry: unknown): ServerSpec {
  const field = (key: string): unknown => valueAt(entry, key);
  if (field('command') !== undefined) {
    const passed = stringsOf(field('env_vars')).map((name): Pair => [name, variable(name)]);
    const env = [...pairsOf(field('env')), ...passed];
    return { transport: 'stdio', command: String(field('command')), args: stringsOf(field('args')), env };
  }
  const token = field('bearer_token_env_var');
  const headers = [
    ...pairsOf(field('http_headers')),
    ...pairsOf(field('env_http_headers')).map(([name, value]): Pair => [name, variable(value)]),
  ];
  if (isString(token)) headers.push(['Authorization', `Bearer ${variable(token)}`]);
  return { transport: 'http', url: String(field('url')), headers };
}

function fieldsOf(spec: ServerSpec): JsonObject {
  if (spec.transport === 'stdio') {
    const passed = spec.env.filter(([name, value]) => variableIn(value) === name);
    const env = mapOf(spec.env.filter((pair) => !passed.includes(pair)));
    const names = passed.length > 0 ? passed.map(([name]) => name) : undefined;
    return { command: spec.command, args: spec.args, env, env_vars: names };
  }
  const others = spec.headers.filter((pair) => !bearerIn(pair));
  const [named, plain] = [
    others.filter(([, value]) => variableIn(value)),
    others.filter(([, value]) => !variableIn(value)),
  ];
  return {
    url: spec.url,
    bearer_token_env_var: spec.headers.map(bearerIn).find(Boolean),
    http_headers: mapOf(plain),
    env_http_headers: mapOf(named.map(([name, value]) => [name, variableIn(value) ?? value])),
  };
}

const remoteFields: EntryFormat['remoteFields'] = ({ oauth }) => {
  const { clientId, clientSecret, scope, redirectUri } = oauth || {};
  const port = callbackPortOf(redirectUri);
  return {
    scopes: scope?.split(' '),
    oauth: clientId || port ? { client_id: clientId, client_secret: clientSecret, callback_port: port } : undefined,
  };
};

export function entryFormat({ site, layers }: Config, servers: readonly ServerEntry[]): EntryFormat {
  const placeIn = (scope: Scope, name: string): EntryPlace => ({
    file: scope === 'user' ? userFile(site) : projectFile(site, site.project),
    path: entryPath(name),
  });
  const placeOf = (name: string): EntryPlace | undefined => {
    const source = servers.find((server) => server.name === name)?.source;
    return source && isEditable(source) ? { file: source.file, path: entryPath(name) } : undefined;
  };
  const dependentsOf = (name: string): EntryPlace[] => {
    const holders = layers.filter((layer) => entryIn(layer, name) !== undefined);
    const overrides = holders.filter((layer) => !definesServer(entryIn(layer, name)));
    if (holders.length - overrides.length > 1) return [];
    return overrides.filter(isEditable).map(({ file }) => ({ file, path: entryPath(name) }));
  };
  return {
    placeOf,
    placeIn,
    dependentsOf,
    specOf,
    fieldsOf,
    settingKeys: () => SETTINGS,
    remoteFields,
    flawOf,
    nameFlaw,
    read,
    variable,
    variableFlaw,
  };
}
