// The commands that Tare suggests. Each has to work as it is printed.
import { plainLine } from '../../../shared/inventory/format.ts';
import type { Options } from '../common/options.ts';
import { type Line, styled } from '../terminal/style.ts';

/** Quotes a name so that a command which shows it is safe to paste. */
export const shellWord = (name: string): string =>
  /^[\w.:/][\w.:/%@-]*$/.test(name) ? name : `'${plainLine(name).replaceAll("'", "'\\''")}'`;

/** Options as they were typed, for a command that has to mean the same. Those not given are left out. */
export function flagsOf(options: Record<string, string | number | boolean | undefined>): string {
  return Object.entries(options)
    .filter(([, value]) => value !== undefined && value !== false)
    .map(([flag, value]) => (value === true ? ` --${flag}` : ` --${flag} ${shellWord(String(value))}`))
    .join('');
}

/** The options that decide which figures a command sees. */
export function repeatedFlags(options: Options): string {
  const { client, clientVersion, project, session, model, counter, window, demo } = options;
  return flagsOf({ client, 'client-version': clientVersion, project, session, model, counter, window, demo });
}

export const hint = (words: string, command: string): Line => [`${words} `, styled('accent', command)];

export const savingsHint = (options: Options): Line =>
  hint('To see the biggest savings:', `tare advise${repeatedFlags(options)}`);

/** Slim shrinks only servers, which may be a small part of the whole request. */
export const waysDown = (budgetFlags: string, options: Options, isWhole = false): Line[] => [
  hint('To see what could go:', `tare fit${budgetFlags}${repeatedFlags(options)}`),
  isWhole ? savingsHint(options) : hint('To keep every tool for fewer tokens:', `tare slim${repeatedFlags(options)}`),
];
