import type { SettingKey } from '../../../shared/base/entry-settings.ts';
import type { ServerSpec } from '../../../shared/base/server-spec.ts';
import type { Scope } from '../../../shared/inventory/inventory.ts';
import { type JsonObject, valueAt } from '../../base/json.ts';
import type { EntryFormat, EntryPlace, ServerEntry } from '../kit/client.ts';
import { dollarSyntax } from '../kit/config/dollar-variables.ts';
import { callbackPortOf, plainFields, plainSpec } from '../kit/config/entry-fields.ts';
import type { Config } from './config.ts';
import { nameFlaw } from './entry-check.ts';
import { VARIABLE } from './launch.ts';

const SETTINGS: SettingKey[] = [
  { setting: 'callMs', key: 'timeout' },
  { setting: 'clientId', key: 'oauth.clientId' },
  { setting: 'scopes', key: 'oauth.scopes' },
  { setting: 'callbackPort', key: 'oauth.callbackPort' },
];

function specOf(entry: unknown): ServerSpec {
  const type = valueAt(entry, 'type') ?? 'stdio';
  return plainSpec(entry, type === 'stdio' || type === 'sse' ? type : 'http');
}

const fieldsOf = (spec: ServerSpec): JsonObject => ({ type: spec.transport, ...plainFields(spec) });

const remoteFields: EntryFormat['remoteFields'] = ({ oauth }) => ({
  oauth: oauth && { ...oauth, redirectUri: undefined, callbackPort: callbackPortOf(oauth.redirectUri) },
});

export function entryFormat({ site, locations, projectKey }: Config, servers: readonly ServerEntry[]): EntryFormat {
  const placeIn = (scope: Scope, name: string): EntryPlace => {
    if (scope === 'local') return { file: locations.state, path: ['projects', projectKey, 'mcpServers', name] };
    const file = scope === 'user' ? locations.state : site.paths.join(site.project, '.mcp.json');
    return { file, path: ['mcpServers', name] };
  };
  const placeOf = (name: string): EntryPlace | undefined => {
    const { scope, file = '' } = servers.find((server) => server.name === name)?.source ?? {};
    return scope === 'local' || scope === 'project' || scope === 'user' ? { ...placeIn(scope, name), file } : undefined;
  };
  return {
    placeOf,
    placeIn,
    specOf,
    fieldsOf,
    settingKeys: () => SETTINGS,
    remoteFields,
    nameFlaw,
    ...dollarSyntax(VARIABLE),
  };
}
