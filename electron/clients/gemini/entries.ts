import type { ServerSpec } from '../../../shared/base/server-spec.ts';
import type { Scope } from '../../../shared/inventory/inventory.ts';
import { isObject, type JsonObject, stringsOf, valueAt } from '../../base/json.ts';
import type { EntryFormat, EntryPlace, ServerEntry } from '../kit/client.ts';
import { spell, variable } from '../kit/config/dollar-variables.ts';
import { mapOf, pairsOf } from '../kit/config/entry-fields.ts';
import { type Config, settingsFile } from './config.ts';
import { entryFlaw, urlOf } from './entry-check.ts';
import { ANY_PORT } from './launch.ts';

function specOf(written: unknown): ServerSpec {
  const entry = isObject(written) ? written : {};
  const url = urlOf(entry);
  if (!url)
    return { transport: 'stdio', command: String(entry.command), args: stringsOf(entry.args), env: pairsOf(entry.env) };
  return { transport: entry.type === 'sse' && !entry.httpUrl ? 'sse' : 'http', url, headers: pairsOf(entry.headers) };
}

function fieldsOf(spec: ServerSpec): JsonObject {
  const none = {
    command: undefined,
    args: undefined,
    env: undefined,
    type: undefined,
    url: undefined,
    headers: undefined,
  };
  if (spec.transport === 'stdio') {
    return { ...none, command: spell(spec.command), args: spec.args.map(spell), env: mapOf(spec.env, spell) };
  }
  return { ...none, type: spec.transport, url: spell(spec.url), headers: mapOf(spec.headers, spell) };
}

const remoteFields: EntryFormat['remoteFields'] = ({ transport, oauth }) => ({
  type: transport === 'auto' ? undefined : transport,
  oauth: oauth && {
    clientId: oauth.clientId,
    clientSecret: oauth.clientSecret,
    scopes: oauth.scope?.split(' '),
    redirectUri: oauth.redirectUri === ANY_PORT ? undefined : oauth.redirectUri,
  },
});

export function entryFormat(config: Config, servers: readonly ServerEntry[]): EntryFormat {
  const placeIn = (scope: Scope, name: string): EntryPlace => ({
    file: settingsFile(config, scope),
    path: ['mcpServers', name],
  });
  const placeOf = (name: string): EntryPlace | undefined => {
    const scope = servers.find((server) => server.name === name)?.source.scope;
    if (scope !== 'project' && scope !== 'user') return undefined;
    const place = placeIn(scope, name);
    const entry = valueAt(config.site.files.json(place.file).value, ...place.path);
    // An entry with no command of its own only adjusts an extension's server.
    return isObject(entry) && !entryFlaw(entry) ? place : undefined;
  };
  return { placeOf, placeIn, specOf, fieldsOf, remoteFields, variable };
}
