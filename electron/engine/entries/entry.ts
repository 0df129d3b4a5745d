// The one form of an entry, through which everything goes that is added, pasted, edited, moved or copied.
import { type EntrySettings, SETTING_TITLES } from '../../../shared/base/entry-settings.ts';
import type { Pair, ServerSpec } from '../../../shared/base/server-spec.ts';
import { isString } from '../../base/json.ts';
import type { EntryText, Field } from '../../clients/kit/references.ts';

/** With strings, as some client spells it. With `EntryText`, as it is meant. */
export interface Entry<Text = string> {
  spec: ServerSpec<Text>;
  settings: EntrySettings<Text>;
}

/** `at` tells one argument from another. */
export type Slot = Field & { at?: number };

export function mapEntry<From, To>({ spec, settings }: Entry<From>, map: (text: From, slot: Slot) => To): Entry<To> {
  const pairs = (group: Field['group'], list: Pair<From>[]): Pair<To>[] =>
    list.map(([name, value]) => [name, map(value, { group, name })]);
  const setting = (group: 'cwd' | 'clientId' | 'clientSecret'): To | undefined => {
    const value = settings[group];
    return value === undefined ? undefined : map(value, { group });
  };
  return {
    spec:
      spec.transport === 'stdio'
        ? {
            transport: 'stdio',
            command: map(spec.command, { group: 'command' }),
            args: spec.args.map((arg, at) => map(arg, { group: 'args', at })),
            env: pairs('env', spec.env),
          }
        : { transport: spec.transport, url: map(spec.url, { group: 'url' }), headers: pairs('headers', spec.headers) },
    settings: {
      ...settings,
      cwd: setting('cwd'),
      clientId: setting('clientId'),
      clientSecret: setting('clientSecret'),
    },
  };
}

export function valuesOf<Text>(entry: Entry<Text>): [Slot, Text][] {
  const values: [Slot, Text][] = [];
  mapEntry(entry, (text, slot) => values.push([slot, text]));
  return values;
}

/** A message names the place of a value, and never the value, which may be secret. */
export function titleOf({ group, name = '', at = 0 }: Slot): string {
  if (group === 'env') return name;
  if (group === 'headers') return `the header ${name}`;
  if (group === 'args') return `argument ${at + 1}`;
  if (group === 'command') return 'its command';
  return group === 'url' ? 'its URL' : `its ${SETTING_TITLES[group]}`;
}

export const referencesIn = (text: EntryText): Exclude<EntryText[number], string>[] =>
  text.flatMap((part) => (isString(part) ? [] : [part]));
