import type { ServerSpec } from '../../../shared/base/server-spec.ts';
import type { Scope } from '../../../shared/inventory/inventory.ts';
import { type JsonObject, stringsOf, valueAt } from '../../base/json.ts';
import type { EntryFormat, EntryPlace } from '../kit/client.ts';
import { spell, variable } from '../kit/config/dollar-variables.ts';
import { mapOf, pairsOf } from '../kit/config/entry-fields.ts';
import { isEditable } from '../kit/rules/candidates.ts';
import type { Config } from './config.ts';
import { isRemote } from './entry-check.ts';
import type { GrokServer } from './servers.ts';
import { serverNameFlaw } from './wire.ts';

/** In the project: the nearest file that is there, or else a new one in the project folder. */
export function fileFor({ locations, project }: Config, scope: Scope): string {
  return scope === 'user' ? locations.user : (project[0]?.file ?? locations.project[0] ?? locations.user);
}

function specOf(entry: unknown): ServerSpec {
  const [command, args, env, type, url, headers] = ['command', 'args', 'env', 'type', 'url', 'headers'].map((key) =>
    valueAt(entry, key),
  );
  return isRemote(entry)
    ? { transport: type === 'sse' ? 'sse' : 'http', url: String(url), headers: pairsOf(headers) }
    : { transport: 'stdio', command: String(command), args: stringsOf(args), env: pairsOf(env) };
}

function fieldsOf(spec: ServerSpec): JsonObject {
  const [local, remote] = spec.transport === 'stdio' ? [spec, undefined] : [undefined, spec];
  return {
    command: local && spell(local.command),
    args: local?.args.map(spell),
    env: local && mapOf(local.env, spell),
    url: remote && spell(remote.url),
    type: spec.transport === 'sse' ? 'sse' : undefined,
    headers: remote && mapOf(remote.headers, spell),
  };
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
  return { placeOf, placeIn, specOf, fieldsOf, remoteFields, nameFlaw: serverNameFlaw, variable };
}
