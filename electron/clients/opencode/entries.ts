import type { Setting, SettingKey } from '../../../shared/base/entry-settings.ts';
import type { ServerSpec } from '../../../shared/base/server-spec.ts';
import type { Scope } from '../../../shared/inventory/inventory.ts';
import { type JsonObject, stringsOf, valueAt } from '../../base/json.ts';
import type { EntryFormat, EntryPlace } from '../kit/client.ts';
import { mapOf, pairsOf } from '../kit/config/entry-fields.ts';
import { type EntryText, textWith } from '../kit/references.ts';
import { isEditable } from '../kit/rules/candidates.ts';
import { type Config, fileFor, VARIABLE } from './config.ts';
import { nameFlaw } from './config-check.ts';
import { isNativePath } from './declared.ts';
import { oauthBlock, oauthKey } from './oauth.ts';
import type { OpenCodeServer } from './servers.ts';

const variable = (name: string): string => `{env:${name}}`;

const read = (text: string): EntryText =>
  textWith(text, VARIABLE, ([written, kind, name = '']) =>
    kind === 'env' ? { kind: 'variable', name, written } : { kind: 'placeholder', written },
  );

/** A call gets this long where one number stands for every timeout, and none is given. */
const USUAL_CALL_MS = 60_000;

/** Each shape of entry has its own keys, and OpenCode ignores the other's. */
function settingKeys({ path }: EntryPlace): SettingKey[] {
  const native = isNativePath(path);
  const oauth = (setting: Setting, key: string = setting): SettingKey => ({
    setting,
    key: `oauth.${oauthKey(key, native)}`,
  });
  const timeouts: SettingKey[] = [
    { setting: 'startMs', key: 'timeout.startup', readOnly: !native },
    { setting: 'startMs', key: 'timeout.catalog', readOnly: !native },
    { setting: 'callMs', key: 'timeout.execution', readOnly: !native },
    { setting: 'startMs', key: 'timeout', usualMs: USUAL_CALL_MS, readOnly: native },
    { setting: 'callMs', key: 'timeout', usualMs: USUAL_CALL_MS, readOnly: native },
  ];
  return [
    ...timeouts,
    { setting: 'cwd', key: 'cwd' },
    oauth('clientId'),
    oauth('clientSecret'),
    oauth('scopes', 'scope'),
    oauth('redirectUri'),
    oauth('callbackPort'),
    { setting: 'signIn', key: 'oauth' },
  ];
}

function specOf(entry: unknown): ServerSpec {
  if (valueAt(entry, 'type') === 'remote') {
    return { transport: 'http', url: String(valueAt(entry, 'url')), headers: pairsOf(valueAt(entry, 'headers')) };
  }
  const [command = '', ...args] = stringsOf(valueAt(entry, 'command'));
  return { transport: 'stdio', command, args, env: pairsOf(valueAt(entry, 'environment')) };
}

function fieldsOf(spec: ServerSpec): JsonObject {
  const none = { type: 'remote', command: undefined, environment: undefined, url: undefined, headers: undefined };
  if (spec.transport !== 'stdio') return { ...none, url: spec.url, headers: mapOf(spec.headers) };
  return {
    ...none,
    type: 'local',
    command: [spec.command, ...spec.args],
    environment: mapOf(spec.env),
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
  const remoteFields: EntryFormat['remoteFields'] = ({ oauth }, { path }) => ({
    oauth: oauth && oauthBlock(oauth, config.major, isNativePath(path)),
  });
  return { placeOf, placeIn, specOf, fieldsOf, settingKeys, remoteFields, nameFlaw, read, variable };
}
