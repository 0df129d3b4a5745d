// The settings that a pasted entry brings, as the form's fields hold them.
import {
  type EntrySettings,
  SETTING_TITLES,
  type Setting,
  settingsGiven,
} from '../../../shared/base/entry-settings.ts';

/** As typed, with timeouts in seconds. */
export type Options = Partial<Record<Setting, string>>;

export const isTimeout = (setting: Setting): boolean => setting === 'startMs' || setting === 'callMs';

export const optionsOf = (settings: EntrySettings = {}): Options =>
  Object.fromEntries(
    settingsGiven(settings).map((setting) => [
      setting,
      String(isTimeout(setting) ? Number(settings[setting]) / 1000 : settings[setting]),
    ]),
  );

function valueOfOption(setting: Setting, text: string): EntrySettings[Setting] {
  if (setting === 'signIn') return false;
  if (isTimeout(setting)) return Math.round(Number(text) * 1000);
  return setting === 'callbackPort' ? Number(text) : text.trim();
}

/** Or what is wrong with one. An empty field is left out. */
export function settingsOf(options: Options): EntrySettings | string {
  const values = (Object.entries(options) as [Setting, string][])
    .filter(([, text]) => text.trim() !== '')
    .map(([setting, text]) => [setting, valueOfOption(setting, text)] as const);
  const [wrong] =
    values.find(([, value]) => typeof value === 'number' && !(Number.isSafeInteger(value) && value > 0)) ?? [];
  return wrong ? `The ${SETTING_TITLES[wrong]} has to be a number above 0.` : Object.fromEntries(values);
}
