import type { SettingKey } from '../../../shared/base/entry-settings.ts';
import type { Pair, ServerSpec } from '../../../shared/base/server-spec.ts';
import type { Scope } from '../../../shared/inventory/inventory.ts';
import { isString, type JsonObject, valueAt } from '../../base/json.ts';
import type { EntryFormat, EntryPlace } from '../kit/client.ts';
import { dollarSyntax, variable } from '../kit/config/dollar-variables.ts';
import { plainFields, plainSpec } from '../kit/config/entry-fields.ts';
import { type Syntax, textWith, variableOf } from '../kit/references.ts';
import { isEditable } from '../kit/rules/candidates.ts';
import type { Config } from './config.ts';
import { isRemote } from './entry-check.ts';
import { VARIABLE } from './launch.ts';
import type { GrokServer } from './servers.ts';
import { serverNameFlaw } from './wire.ts';

const SETTINGS: SettingKey[] = [
  { setting: 'startMs', key: 'startup_timeout_sec', form: 'seconds' },
  { setting: 'callMs', key: 'tool_timeout_sec', form: 'seconds' },
  { setting: 'clientId', key: 'oauth_client_id' },
  { setting: 'clientId', key: 'oauth.clientId', readOnly: true },
  { setting: 'clientSecret', key: 'oauth_client_secret_env_var', form: 'variable' },
  { setting: 'scopes', key: 'oauth_scopes', form: 'list' },
];

/** Grok expands its own files twice, and each pass makes one dollar sign of two. */
const SYNTAX: Syntax = {
  ...dollarSyntax(VARIABLE),
  read(text): ReturnType<Syntax['read']> {
    const once = text.replaceAll('$$', () => '$');
    return textWith(once, VARIABLE, (match) => variableOf(match) ?? '$');
  },
  escape: (text) => text.replaceAll('$', () => '$$$$'),
};

function impliedHeaders(entry: unknown): Pair[] {
  const token = valueAt(entry, 'bearer_token_env_var');
  return isString(token) ? [['Authorization', `Bearer ${variable(token)}`]] : [];
}

/** In the project: the nearest file that is there, or else a new one in the project folder. */
export function fileFor({ locations, project }: Config, scope: Scope): string {
  return scope === 'user' ? locations.user : (project[0]?.file ?? locations.project[0] ?? locations.user);
}

function specOf(entry: unknown): ServerSpec {
  const remote = valueAt(entry, 'type') === 'sse' ? 'sse' : 'http';
  return plainSpec(entry, isRemote(entry) ? remote : 'stdio');
}

function fieldsOf(spec: ServerSpec): JsonObject {
  const { headers, ...others } = plainFields(spec);
  return { ...others, type: spec.transport === 'sse' ? 'sse' : undefined, headers };
}

const remoteFields: EntryFormat['remoteFields'] = ({ oauth }) =>
  oauth ? { oauth_client_id: oauth.clientId, oauth_scopes: oauth.scope?.split(' ') } : {};

export function entryFormat(config: Config, servers: readonly GrokServer[]): EntryFormat {
  const placeOf = (name: string): EntryPlace | undefined => {
    const server = servers.find((candidate) => candidate.name === name);
    return server?.native && isEditable(server.source)
      ? { file: server.source.file, path: ['mcp_servers', name] }
      : undefined;
  };
  const placeIn = (scope: Scope, name: string): EntryPlace => ({
    file: fileFor(config, scope),
    path: ['mcp_servers', name],
  });
  return {
    placeOf,
    placeIn,
    specOf,
    impliedHeaders,
    fieldsOf,
    settingKeys: () => SETTINGS,
    remoteFields,
    nameFlaw: serverNameFlaw,
    ...SYNTAX,
  };
}
