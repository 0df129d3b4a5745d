import {
  type EntrySettings,
  keysUsedBy,
  type SettingKey,
  settingsFor,
  settingsGiven,
  settingsIn,
} from '../base/entry-settings.ts';
import type { ServerSpec } from '../base/server-spec.ts';

const spelled = (setting: SettingKey['setting'], keys: string, form?: SettingKey['form']): SettingKey[] =>
  keys.split(' ').map((key) => ({ setting, key, form }));

/** A snippet does not say which client it is for, so these are the keys of them all. */
const KEYS: SettingKey[] = [
  ...spelled('startMs', 'startup_timeout_sec', 'seconds'),
  ...spelled('startMs', 'startup_timeout_ms timeout.startup timeout.catalog timeout'),
  ...spelled('callMs', 'tool_timeout_sec', 'seconds'),
  ...spelled('callMs', 'timeout.execution timeout'),
  ...spelled('cwd', 'cwd'),
  ...spelled('signIn', 'oauth'),
  ...spelled('clientId', 'oauth.clientId oauth.client_id oauth_client_id auth.CLIENT_ID'),
  ...spelled('clientSecret', 'oauth.clientSecret oauth.client_secret auth.CLIENT_SECRET'),
  ...spelled('clientSecret', 'oauth_client_secret_env_var', 'variable'),
  ...spelled('scopes', 'oauth.scope oauth.scopes scopes oauth_scopes auth.scopes', 'list'),
  ...spelled('redirectUri', 'oauth.redirectUri oauth.redirect_uri'),
  ...spelled('callbackPort', 'oauth.callbackPort oauth.callback_port'),
];

/** Some clients count `timeout` in seconds, and no server answers within so few milliseconds. */
const FEWEST_MS = 1000;

/** `leftOut` names the keys, and the keys inside them, that are no setting of such a server. */
export function pastedSettings(
  entry: Record<string, unknown>,
  transport: ServerSpec['transport'],
): { settings?: EntrySettings; leftOut: string[] } {
  const inSeconds = typeof entry.timeout === 'number' && entry.timeout < FEWEST_MS;
  const all = KEYS.map((row): SettingKey => (inSeconds && row.key === 'timeout' ? { ...row, form: 'seconds' } : row));
  const fitting = settingsGiven(settingsFor(transport, settingsIn(entry, all)));
  const keys = all.filter(({ setting }) => fitting.includes(setting));
  const used = keysUsedBy(entry, keys);
  const leftOut = Object.entries(entry)
    .flatMap(([key, value]) =>
      used.some((one) => one.startsWith(`${key}.`))
        ? Object.keys(Object(value)).map((inner) => `${key}.${inner}`)
        : [key],
    )
    .filter((key) => !used.includes(key));
  return { settings: keys.length > 0 ? settingsIn(entry, keys) : undefined, leftOut };
}
