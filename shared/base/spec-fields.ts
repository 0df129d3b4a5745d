// An entry as named fields, so that a draft can hold the few that a person changed.
import type { Pair, ServerSpec } from './server-spec.ts';

/** Only `args` is a list. */
export type FieldValue = string | string[];

export interface FieldChange {
  /** `transport`, `command`, `args`, `url`, `env.NAME` or `headers.NAME`. */
  field: string;
  /** As it was shown, so with its secrets masked. Null: it was not there. */
  from: FieldValue | null;
  to: FieldValue | null;
  /** The field's seal when it was shown. */
  seal?: string;
}

/** An entry as the engine shows it. */
export interface ShownEntry {
  /** As written, with secrets masked. */
  spec: ServerSpec;
  /** By field. Two secrets look alike once masked, and their seals tell them apart without telling either. */
  seals: Record<string, string>;
}

export function fieldsIn(spec: ServerSpec): Map<string, FieldValue> {
  const under = (group: string, pairs: Pair[]): Pair[] => pairs.map(([name, value]) => [`${group}.${name}`, value]);
  const own: [string, FieldValue][] =
    spec.transport === 'stdio'
      ? [['command', spec.command], ['args', spec.args], ...under('env', spec.env)]
      : [['url', spec.url], ...under('headers', spec.headers)];
  return new Map([['transport', spec.transport], ...own]);
}

/** Fields that its transport has no use for are left out. */
export function specFrom(fields: ReadonlyMap<string, FieldValue>): ServerSpec {
  const text = (field: string): string => String(fields.get(field) ?? '');
  const under = (group: string): Pair[] =>
    [...fields.keys()]
      .filter((field) => field.startsWith(`${group}.`))
      .map((field) => [field.slice(group.length + 1), text(field)]);
  const transport = text('transport');
  return transport === 'http' || transport === 'sse'
    ? { transport, url: text('url'), headers: under('headers') }
    : { transport: 'stdio', command: text('command'), args: [fields.get('args') ?? []].flat(), env: under('env') };
}

/** What a person changed, to make `wanted` of the entry that they were shown. */
export function fieldChanges({ spec, seals }: ShownEntry, wanted: ServerSpec): FieldChange[] {
  const [before, after] = [fieldsIn(spec), fieldsIn(wanted)];
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((field) => ({ field, from: before.get(field) ?? null, to: after.get(field) ?? null, seal: seals[field] }))
    .filter(({ from, to }) => JSON.stringify(from) !== JSON.stringify(to));
}
