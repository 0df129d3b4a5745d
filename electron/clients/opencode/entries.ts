import type { ServerSpec } from '../../../shared/base/server-spec.ts';
import type { Scope } from '../../../shared/inventory/inventory.ts';
import { type JsonObject, stringsOf, valueAt } from '../../base/json.ts';
import type { EntryFormat, EntryPlace } from '../kit/client.ts';
import { mapOf, pairsOf } from '../kit/config/entry-fields.ts';
import { isEditable } from '../kit/rules/candidates.ts';
import { type Config, fileFor } from './config.ts';
import { nameFlaw } from './config-check.ts';
import { oauthBlock } from './oauth.ts';
import type { OpenCodeServer } from './servers.ts';

const variable = (name: string): string => `{env:${name}}`;

/** Most snippets are written for clients that use a dollar sign, which OpenCode would pass on as it is. */
const spell = (text: string): string =>
  text.replace(/\$\{(?:env:)?(\w+)\}/g, (_written, name: string) => variable(name));

function specOf(entry: unknown): ServerSpec {
  if (valueAt(entry, 'type') === 'remote') {
    return { transport: 'http', url: String(valueAt(entry, 'url')), headers: pairsOf(valueAt(entry, 'headers')) };
  }
  const [command = '', ...args] = stringsOf(valueAt(entry, 'command'));
  return { transport: 'stdio', command, args, env: pairsOf(valueAt(entry, 'environment')) };
}

function fieldsOf(spec: ServerSpec): JsonObject {
  const none = { type: 'remote', command: undefined, environment: undefined, url: undefined, headers: undefined };
  if (spec.transport !== 'stdio') return { ...none, url: spell(spec.url), headers: mapOf(spec.headers, spell) };
  return {
    ...none,
    type: 'local',
    command: [spec.command, ...spec.args].map(spell),
    environment: mapOf(spec.env, spell),
  };
}

export function entryFormat(config: Config, servers: readonly OpenCodeServer[]): EntryFormat {
  const placeOf = (name: string): EntryPlace | undefined => {
    const main = servers.find((server) => server.name === name)?.declared.findLast(({ whole }) => whole);
    return main && isEditable(main) ? { file: main.file, path: main.path } : undefined;
  };
  const placeIn = (scope: Scope, name: string, from?: EntryPlace): EntryPlace => {
    const file = fileFor(config, scope);
    const native = valueAt(config.site.files.json(file).value, 'mcp', 'servers') !== undefined;
    // The two shapes switch an entry by different keys, so one that moves keeps its shape.
    return { file, path: from?.path ?? (native ? ['mcp', 'servers', name] : ['mcp', name]) };
  };
  const remoteFields: EntryFormat['remoteFields'] = ({ oauth }) => ({
    oauth: oauth && oauthBlock(oauth, config.major),
  });
  return { placeOf, placeIn, specOf, fieldsOf, remoteFields, nameFlaw, variable };
}
