import type { Pair, ServerSpec } from '../../../shared/base/server-spec.ts';
import type { Scope } from '../../../shared/inventory/inventory.ts';
import { isString, type JsonObject, stringsOf, valueAt } from '../../base/json.ts';
import type { EntryFormat, EntryPlace, ServerEntry } from '../kit/client.ts';
import { variable } from '../kit/config/dollar-variables.ts';
import { callbackPortOf, mapOf, pairsOf } from '../kit/config/entry-fields.ts';
import { isEditable } from '../kit/rules/candidates.ts';
import { type Config, entryIn, entryPath, projectFile, userFile } from './config.ts';
import { definesServer, nameFlaw } from './entry-check.ts';

/** Codex has keys for variables, and no syntax. In a form they are spelled as in other clients. */
const variableIn = (text: string): string | undefined => /^(?:\$\{|\$?\{env:)(\w+)\}$/.exec(text)?.[1];

const bearerIn = ([name, value]: Pair): string | undefined =>
  /^authorization$/i.test(name) && value.startsWith('Bearer ') ? variableIn(value.slice('Bearer '.length)) : undefined;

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
  const asIs = (text: string): string => text;
  if (spec.transport === 'stdio') {
    const passed = spec.env.filter(([name, value]) => variableIn(value) === name);
    const env = mapOf(
      spec.env.filter((pair) => !passed.includes(pair)),
      asIs,
    );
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
    http_headers: mapOf(plain, asIs),
    env_http_headers: mapOf(named, (value) => variableIn(value) ?? value),
  };
}

const remoteFields: EntryFormat['remoteFields'] = ({ oauth }) => {
  const { clientId, scope, redirectUri } = oauth || {};
  const port = callbackPortOf(redirectUri);
  return {
    scopes: scope?.split(' '),
    oauth: clientId || port ? { client_id: clientId, callback_port: port } : undefined,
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
  return { placeOf, placeIn, dependentsOf, specOf, fieldsOf, remoteFields, nameFlaw, variable };
}
