// What an entry says beside its command or address, and how a client's keys for that are read and written.
import type { ServerSpec } from './server-spec.ts';

export interface EntrySettings<Text = string> {
  startMs?: number;
  callMs?: number;
  cwd?: Text;
  /** The client is never to sign in to it. */
  signIn?: false;
  clientId?: Text;
  clientSecret?: Text;
  /** With spaces between them. */
  scopes?: string;
  redirectUri?: string;
  callbackPort?: number;
}

export type Setting = keyof EntrySettings;

export const SETTING_TITLES: Record<Setting, string> = {
  startMs: 'start timeout',
  callMs: 'call timeout',
  cwd: 'working folder',
  signIn: 'ban on signing in',
  clientId: 'client id',
  clientSecret: 'client secret',
  scopes: 'sign-in scopes',
  redirectUri: 'redirect address',
  callbackPort: 'callback port',
};

export const settingsGiven = <Text>(settings: EntrySettings<Text>): Setting[] =>
  (Object.keys(SETTING_TITLES) as Setting[]).filter((setting) => settings[setting] !== undefined);

/** Those that go with a transport. */
export function settingsFor<Text>(transport: ServerSpec['transport'], all: EntrySettings<Text>): EntrySettings<Text> {
  const { startMs, callMs, cwd, ...signIn } = all;
  return transport === 'stdio' ? { startMs, callMs, cwd } : { startMs, callMs, ...signIn };
}

/** Where a client keeps one setting. */
export interface SettingKey {
  setting: Setting;
  /** With dots between its parts. */
  key: string;
  /** Where it is not written as the setting is. `variable`: as the name of one that holds the value. */
  form?: 'seconds' | 'list' | 'variable';
  /** For a key that holds both timeouts: the client's own value, which stands in for the one that is not given. */
  usualMs?: number;
  /** Another spelling, which the client reads and Tare does not write. */
  readOnly?: boolean;
}

const NUMBERS: Setting[] = ['startMs', 'callMs', 'callbackPort'];

const at = (entry: unknown, key: string): unknown =>
  key.split('.').reduce((value, part) => (Object.hasOwn(Object(value), part) ? Object(value)[part] : undefined), entry);

function readValue({ setting, form }: SettingKey, value: unknown): unknown {
  if (setting === 'signIn') return value === false ? false : undefined;
  if (NUMBERS.includes(setting))
    return typeof value === 'number' && value > 0 ? Math.ceil(form === 'seconds' ? value * 1000 : value) : undefined;
  const text = form === 'list' && Array.isArray(value) ? value.join(' ') : value;
  if (typeof text !== 'string' || text === '') return undefined;
  return form === 'variable' ? `\${${text}}` : text;
}

/** The keys that hold a value which can be read. */
export const keysUsedBy = (entry: unknown, keys: readonly SettingKey[]): string[] =>
  keys.filter((row) => readValue(row, at(entry, row.key)) !== undefined).map(({ key }) => key);

/** Of two keys for one setting, the first counts. */
export function settingsIn(entry: unknown, keys: readonly SettingKey[]): EntrySettings {
  const values = keys.map((row) => [row.setting, readValue(row, at(entry, row.key))]);
  return Object.fromEntries(values.filter(([, value]) => value !== undefined).reverse());
}

function writtenValue({ setting, form, usualMs }: SettingKey, settings: EntrySettings): unknown {
  const value = settings[setting];
  if (value === undefined) return undefined;
  // A short wait for the start must not cut calls short.
  if (usualMs) return Math.max(settings.startMs ?? usualMs, settings.callMs ?? usualMs);
  if (form === 'seconds') return Math.ceil(Number(value) / 1000);
  if (form === 'variable') return /^\$\{?(\w+)\}?$/.exec(String(value))?.[1];
  return form === 'list' ? String(value).split(/\s+/).filter(Boolean) : value;
}

/** A setting for which the client has no key is left out. */
export function settingFields(settings: EntrySettings, keys: readonly SettingKey[]): Record<string, unknown> {
  const fields: Record<string, unknown> = {};
  for (const row of keys.filter(({ readOnly }) => !readOnly)) {
    const value = writtenValue(row, settings);
    const [key = '', inner] = row.key.split('.');
    if (value !== undefined) fields[key] = inner ? { ...Object(fields[key]), [inner]: value } : value;
  }
  return fields;
}
