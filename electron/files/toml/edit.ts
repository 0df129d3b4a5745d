import { isObject, type JsonObject, valueAt } from '../../base/json.ts';
import {
  type Contents,
  type Edit,
  EditConflict,
  type Edited,
  type JsonEdit,
  keyOf,
  type OwnershipRecord,
  sameJson,
} from '../edits/edits.ts';
import { editJsonc } from '../edits/jsonc-edit.ts';
import type { JsonPath } from '../jsonc/document.ts';
import { digest } from '../own/own-files.ts';
import { layoutOf, partAt, runsOf, textOf } from './lines.ts';
import { EARLIER, isOfText, LEFT, parseToml, plainValueOf } from './parse.ts';
import { patchToml, sectionText, withSection } from './patch.ts';
import { commentsIn } from './scan.ts';

const EARLIER_TEXTS = 20;

/** Tables have no order that matters, and the patcher may place a new key anywhere in one. */
function meaningOf(value: unknown): string {
  const sorted = (_key: string, item: unknown): unknown =>
    isObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => Number(a > b) - Number(a < b))) : item;
  return digest(JSON.stringify(value, sorted));
}

/** A table that only its contents named goes with the last of them. */
function withoutEmptyTables(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutEmptyTables);
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => [key, withoutEmptyTables(item)] as const);
  return Object.fromEntries(entries.filter(([, item]) => !isObject(item) || Object.keys(item).length > 0));
}

/** The table at `path` as a section for any file, with its comments. Undefined where it has no lines of its own. */
export function sectionAt(text: string, path: JsonPath): string | undefined {
  const layout = layoutOf(text.endsWith('\n') ? text : `${text}\n`);
  const [part, value] = [partAt(layout, path), valueAt(plainValueOf(text), ...path)];
  if (!part || !isObject(value)) return undefined;
  const runs = runsOf(layout, part);
  if (runs.every((run) => run.find(({ head }) => head)?.kind === 'header'))
    return runs.map((run) => run.map(textOf).join('')).join('\n');
  // Its keys are relative to a header that stays behind, so it is spelled anew.
  return [...commentsIn(runs.flat().map(textOf).join('')), sectionText(path, value)].join('\n');
}

/** A table that comes from elsewhere, or comes back, arrives as it was written, wherever a header can stand for it. */
function withArrivals(text: string, edits: readonly JsonEdit[]): string {
  return edits.reduce((sofar, edit) => {
    const section = edit.op === 'put' || (edit.op === 'restore' && edit.text !== null) ? edit.section : undefined;
    const next = edit.op === 'restore' && edit.next !== undefined ? [...edit.path.slice(0, -1), edit.next] : undefined;
    const joined = section === undefined ? undefined : withSection(sofar, section, next);
    return joined !== undefined && !parseToml(joined).error ? joined : sofar;
  }, text);
}

/** An undoing takes the comments along only where they are still the ones that came. */
const takesComments = (text: string, edit: JsonEdit): boolean =>
  edit.op === 'delete'
    ? (edit.withComments ?? false)
    : edit.op === 'restore' &&
      edit.text === null &&
      edit.section !== undefined &&
      sectionAt(text, edit.path)?.replaceAll('\r', '') === edit.section.replaceAll('\r', '');

function patched(text: string, after: JsonObject, edits: readonly JsonEdit[]): string {
  const start = withArrivals(text, edits);
  const leaving = edits.filter((edit) => takesComments(text, edit)).map(({ path }) => path);
  const result = patchToml(start, plainValueOf(start), after, leaving);
  // Read back, since one slip here would stop the client from starting.
  const { value } = parseToml(result);
  if (value !== undefined && meaningOf(withoutEmptyTables(value)) === meaningOf(withoutEmptyTables(after)))
    return result;
  throw new EditConflict('its layout is one that Tare cannot edit without changing something else');
}

/** The values know nothing of comments, so the edits that take back a removal or an arrival are given the section. */
function withSections(inverse: Edit[], edits: readonly JsonEdit[], text: string): Edit[] {
  const sections = new Map(
    edits.flatMap((edit) => {
      if (edit.op === 'delete' && edit.withComments) return [[keyOf(edit.path), sectionAt(text, edit.path)]];
      return edit.op === 'put' && edit.section ? [[keyOf(edit.path), edit.section]] : [];
    }),
  );
  return inverse.map((edit) => (edit.op === 'restore' ? { ...edit, section: sections.get(keyOf(edit.path)) } : edit));
}

/** A table is still the one that was written, however the text has ordered its keys. */
function forValue(edit: JsonEdit, before: JsonObject): JsonEdit {
  if (edit.op === 'put') return { ...edit, text: undefined, comments: undefined };
  if (edit.op !== 'restore' || !isObject(edit.expect)) return edit;
  const found = valueAt(before, ...edit.path);
  const isSame = isObject(found) && meaningOf(withoutEmptyTables(found)) === meaningOf(withoutEmptyTables(edit.expect));
  return isSame ? { ...edit, expect: found } : edit;
}

/**
 * Applies edits to a TOML file. They are made on its value, as for JSON, and the text is patched to
 * match. When the value comes back to one that it had since the last outside edit, so does the text.
 */
export function editToml(
  { text }: Contents,
  ownership: readonly OwnershipRecord[],
  edits: readonly JsonEdit[],
): Edited {
  const at = (path: string[]): OwnershipRecord[] => ownership.filter((owned) => sameJson(owned.path, path));
  const before = plainValueOf(text ?? '');
  const ofValues = text === null ? [] : ownership.filter((owned) => !isOfText(owned));
  const edited = editJsonc(
    { text: keyOf(before) },
    ofValues,
    edits.map((edit) => forValue(edit, before)),
    {},
  );
  const after: JsonObject = JSON.parse(edited.text ?? '{}');
  if (meaningOf(after) === meaningOf(before)) return { text, ownership: [...ownership], inverse: [] };

  const untouched = text !== null && at(LEFT).some(({ wrote }) => wrote === digest(text));
  const earlier = [
    ...(untouched ? at(EARLIER) : []),
    { kind: 'value', path: EARLIER, wrote: meaningOf(before), before: text } satisfies OwnershipRecord,
  ];
  const again = earlier.findIndex(({ wrote }) => wrote === meaningOf(after));
  const result = again === -1 ? patched(text ?? '', after, edits) : (earlier[again]?.before ?? null);
  const kept =
    again === -1
      ? earlier.filter((_, index) => index === 0 || index >= earlier.length - EARLIER_TEXTS)
      : earlier.slice(0, again);
  const left: OwnershipRecord[] =
    result === null || kept.length === 0 ? [] : [{ kind: 'value', path: LEFT, wrote: digest(result), before: null }];
  return {
    text: result,
    ownership: [...edited.ownership.filter(({ path }) => path.length > 0), ...kept, ...left],
    inverse: withSections(edited.inverse, edits, text ?? ''),
  };
}
