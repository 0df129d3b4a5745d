import type { SettingKey } from '../../../shared/base/entry-settings.ts';
import type { ServerSpec } from '../../../shared/base/server-spec.ts';
import type { Scope } from '../../../shared/inventory/inventory.ts';
import { isObject, type JsonObject, valueAt } from '../../base/json.ts';
import type { EntryFormat, EntryPlace, ServerEntry } from '../kit/client.ts';
import { dollarSyntax } from '../kit/config/dollar-variables.ts';
import { plainFields, plainSpec } from '../kit/config/entry-fields.ts';
import { type Config, settingsFile } from './config.ts';
import { entryFlaw, urlOf } from './entry-check.ts';
import { ANY_PORT } from './launch.ts';
import { DEFAULT_DEADLINE_MS } from './reach.ts';
import { VARIABLE } from './variables.ts';

const SETTINGS: SettingKey[] = [
  { setting: 'startMs', key: 'timeout', usualMs: DEFAULT_DEADLINE_MS },
  { setting: 'callMs', key: 'timeout', usualMs: DEFAULT_DEADLINE_MS },
  { setting: 'cwd', key: 'cwd' },
  { setting: 'clientId', key: 'oauth.clientId' },
  { setting: 'clientSecret', key: 'oauth.clientSecret' },
  { setting: 'scopes', key: 'oauth.scopes', form: 'list' },
  { setting: 'redirectUri', key: 'oauth.redirectUri' },
];

function specOf(written: unknown): ServerSpec {
  const entry = isObject(written) ? written : {};
  const url = urlOf(entry);
  const remote = entry.type === 'sse' && !entry.httpUrl ? 'sse' : 'http';
  return plainSpec({ ...entry, url }, url ? remote : 'stdio');
}

/** `httpUrl` wins over `url`, so an entry that has it keeps it for as long as it speaks HTTP. */
function fieldsOf(spec: ServerSpec, written?: unknown): JsonObject {
  const fields = { type: spec.transport === 'stdio' ? undefined : spec.transport, ...plainFields(spec) };
  if (spec.transport !== 'http' || !valueAt(written, 'httpUrl')) return fields;
  return { ...fields, url: valueAt(written, 'url'), httpUrl: spec.url };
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
  return { placeOf, placeIn, specOf, fieldsOf, settingKeys: () => SETTINGS, remoteFields, ...dollarSyntax(VARIABLE) };
}
