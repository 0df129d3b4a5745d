import type { ServerSpec } from '../../../shared/base/server-spec.ts';
import type { Scope } from '../../../shared/inventory/inventory.ts';
import { pathsOf } from '../../base/environment.ts';
import { type JsonObject, stringsOf, valueAt } from '../../base/json.ts';
import type { EntryFormat, EntryPlace, ServerEntry } from '../kit/client.ts';
import { spell, variable } from '../kit/config/dollar-variables.ts';
import { callbackPortOf, mapOf, pairsOf } from '../kit/config/entry-fields.ts';
import type { Config } from './config.ts';
import { nameFlaw } from './entry-check.ts';

function specOf(entry: unknown): ServerSpec {
  const field = (key: string): unknown => valueAt(entry, key);
  const type = field('type') ?? 'stdio';
  if (type === 'stdio') {
    return {
      transport: 'stdio',
      command: String(field('command')),
      args: stringsOf(field('args')),
      env: pairsOf(field('env')),
    };
  }
  return { transport: type === 'sse' ? 'sse' : 'http', url: String(field('url')), headers: pairsOf(field('headers')) };
}

function fieldsOf(spec: ServerSpec): JsonObject {
  const none = {
    type: spec.transport,
    command: undefined,
    args: undefined,
    env: undefined,
    url: undefined,
    headers: undefined,
  };
  if (spec.transport !== 'stdio') return { ...none, url: spell(spec.url), headers: mapOf(spec.headers, spell) };
  return { ...none, command: spell(spec.command), args: spec.args.map(spell), env: mapOf(spec.env, spell) };
}

const remoteFields: EntryFormat['remoteFields'] = ({ oauth }) => ({
  oauth: oauth && { ...oauth, redirectUri: undefined, callbackPort: callbackPortOf(oauth.redirectUri) },
});

export function entryFormat({ site, locations, projectKey }: Config, servers: readonly ServerEntry[]): EntryFormat {
  const placeIn = (scope: Scope, name: string): EntryPlace => {
    if (scope === 'local') return { file: locations.state, path: ['projects', projectKey, 'mcpServers', name] };
    const file =
      scope === 'user' ? locations.state : pathsOf(site.environment.platform).join(site.project, '.mcp.json');
    return { file, path: ['mcpServers', name] };
  };
  const placeOf = (name: string): EntryPlace | undefined => {
    const { scope, file = '' } = servers.find((server) => server.name === name)?.source ?? {};
    return scope === 'local' || scope === 'project' || scope === 'user' ? { ...placeIn(scope, name), file } : undefined;
  };
  return { placeOf, placeIn, specOf, fieldsOf, remoteFields, nameFlaw, variable };
}
