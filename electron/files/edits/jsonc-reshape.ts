// Gives a value another by changing only the members that differ, so that comments and layout stay.
import { isObject, valueAt } from '../../base/json.ts';
import type { Container, Member } from '../jsonc/container.ts';
import { valueOfMember } from '../jsonc/document.ts';
import { sameJson } from './edits.ts';
import { type Hunk, hunksBetween } from './hunks.ts';

/** An item that gives way to another hands it its place and its comments. */
export function spliceItems(array: Container, hunks: readonly Hunk<unknown>[]): void {
  const items = array.members;
  for (const { at, removed, inserted } of hunks.toReversed()) {
    for (const [index, value] of inserted.entries()) {
      const old = index < removed ? items[at + index] : undefined;
      reshape(array, old ?? array.insert(null, items[at + removed]), value);
    }
    for (const item of items.slice(at + inserted.length, at + removed)) array.remove(item);
  }
}

function reshapeObject(object: Container, value: Record<string, unknown>): void {
  const members = object.members;
  const hunks = hunksBetween(
    members.map(({ key }) => key),
    Object.keys(value),
  );
  for (const { at, removed, inserted } of hunks) {
    // Before the old keys leave, or an object that they emptied would lose its layout.
    for (const key of inserted) object.insert(key, members[at + removed]);
    for (const member of members.slice(at, at + removed)) object.take(member);
  }
  for (const member of object.members) reshape(object, member, valueAt(value, member.key ?? ''));
}

/** `value` has to be plain JSON. */
export function reshape(parent: Container, member: Member, value: unknown): void {
  if (sameJson(valueOfMember(member), value)) return;
  const inner = parent.open(member);
  if (inner?.isArray && Array.isArray(value)) spliceItems(inner, hunksBetween(inner.members.map(valueOfMember), value));
  else if (inner && !inner.isArray && isObject(value)) reshapeObject(inner, value);
  else member.value = parent.format(member, value);
}
