import { stripComments } from 'jsonc-parser';
import { groupedBy } from '../../base/collections.ts';
import { itemsOf, stringsOf } from '../../base/json.ts';
import type { Container, Member } from '../jsonc/container.ts';
import { JsoncDocument, type JsonPath, valueOfMember } from '../jsonc/document.ts';
import { isBlank } from '../jsonc/parse.ts';
import {
  type Contents,
  EditConflict,
  type Edited,
  type JsonEdit,
  keyOf,
  type OwnershipRecord,
  sameJson,
} from './edits.ts';
import { hunksOnto, withHunks } from './hunks.ts';
import { reshape, spliceItems } from './jsonc-reshape.ts';
import { namesOnto } from './names.ts';
import { OwnershipList } from './ownership-list.ts';

const spell = (path: JsonPath): string => `"${path.join('.')}"`;
const hasComments = (text: string): boolean => stripComments(text) !== text;

type Restore = Extract<JsonEdit, { op: 'restore' }>;

class Editor {
  readonly document: JsoncDocument;
  readonly inverse: JsonEdit[] = [];
  /** Each array's items by value, since looking through them for every edit would be quadratic. */
  private indexes = new WeakMap<Container, Map<string, Member[]>>();

  constructor(
    source: string | JsoncDocument,
    readonly ownership: OwnershipList,
  ) {
    this.document = new JsoncDocument(source);
  }

  apply(edit: JsonEdit): void {
    const list = edit.op === 'names' ? edit : edit.op === 'set' || edit.op === 'delete' ? edit.names : undefined;
    const { path } = edit;
    const namesNow = (): unknown => list && (this.document.value(path) ?? list.absent);
    const [steps, before] = [this.inverse.length, namesNow()];
    this.make(edit);
    const after = namesNow();
    if (!before || !after) return;
    const [from, to] = [stringsOf(after), stringsOf(before)];
    this.inverse.splice(steps, this.inverse.length, { op: 'names', path, from, to, absent: list?.absent });
  }

  private make(edit: JsonEdit): void {
    const { path } = edit;
    switch (edit.op) {
      case 'add':
        this.add(edit);
        break;
      case 'drop':
        this.drop(path, edit.value);
        break;
      case 'items':
        this.items(path, edit.from, edit.to);
        break;
      case 'names':
        this.names(edit);
        break;
      case 'lead':
        this.lead(edit);
        break;
      case 'set': {
        const current = this.document.value(path);
        if (sameJson(current, edit.value)) break;
        if (!this.ownership.value(path, current)) this.ownership.forgetValue(path);
        const before = this.put(path, (parent, member) => this.reshaped(parent, member, edit.value));
        this.ownership.push({ kind: 'value', path, wrote: edit.value, before, purpose: edit.purpose });
        break;
      }
      case 'put':
        if (!sameJson(this.document.value(path), edit.value)) this.putTyped(edit);
        break;
      case 'release': {
        const owned = this.ownership.value(path, this.document.value(path));
        if (!owned) throw new EditConflict(`${spell(path)} is no longer what Tare wrote`);
        this.ownership.remove(owned);
        const { before } = owned;
        if (before === null) this.remove(path, false);
        else this.put(path, () => before);
        break;
      }
      case 'delete':
        this.ownership.forgetValue(path);
        while (this.document.member(path)) this.remove(path, edit.withComments ?? false);
        break;
      case 'expand':
        this.expand(path, edit.value);
        break;
      case 'restore':
        this.restore(edit);
        break;
    }
  }

  /** Puts back each container on these paths that Tare made or filled, once it holds nothing more. */
  tidy(paths: JsonPath[]): void {
    const containers = this.ownership.all().filter((owned) => owned.kind === 'container' && owned.path.length > 0);
    const touched = new Set(paths.flatMap((path) => path.map((_key, index) => keyOf(path.slice(0, index + 1)))));
    for (const owned of containers.sort((a, b) => b.path.length - a.path.length)) {
      if (!touched.has(keyOf(owned.path))) continue;
      const member = this.document.member(owned.path);
      const parent = this.document.container(owned.path.slice(0, -1));
      if (member && parent) {
        const size = this.document.container(owned.path)?.size;
        if (size !== Object.keys(owned.wrote ?? {}).length || !sameJson(valueOfMember(member), owned.wrote)) continue;
        const [now, then] = [member.value.toString(), owned.before ?? ''];
        // A comment that a person has put there since keeps the container.
        if (hasComments(now) && now.replace(/\s/g, '') !== then.replace(/\s/g, '')) continue;
        if (owned.before === null) parent.remove(member);
        else member.value = owned.before;
        if (owned.before?.startsWith('"')) this.inverse.push({ op: 'expand', path: owned.path, value: owned.wrote });
      }
      this.ownership.remove(owned);
    }
  }

  /** The container at `path`, made if it is missing, and ready to take a member. */
  private fillable(path: JsonPath, empty: [] | Record<string, never>): Container {
    if (!this.document.member(path)) {
      this.fillable(path.slice(0, -1), {}).insert(path.at(-1) ?? '').value = keyOf(empty);
      this.ownership.push({ kind: 'container', path, wrote: empty, before: null });
    } else if (path.length > 0 && this.document.container(path)?.size === 0) {
      const before = this.document.member(path)?.value.toString() ?? null;
      if (!this.ownership.hasContainer(path)) this.ownership.push({ kind: 'container', path, wrote: empty, before });
    }
    const container = this.document.container(path);
    if (container?.isArray !== Array.isArray(empty)) {
      throw new EditConflict(`${spell(path)} is not ${Array.isArray(empty) ? 'an array' : 'an object'}`);
    }
    return container;
  }

  private indexOf(path: JsonPath): Map<string, Member[]> | undefined {
    const array = this.document.container(path);
    if (!array?.isArray) return undefined;
    const index = this.indexes.get(array) ?? groupedBy(array.members, (item) => keyOf(valueOfMember(item)));
    this.indexes.set(array, index);
    return index;
  }

  private add({ path, value, inherited, purpose, next }: Extract<JsonEdit, { op: 'add' }>): void {
    const array = this.fillable(path, []);
    const index = this.indexOf(path);
    if (index?.has(keyOf(value))) return;
    const item = array.insert(null, next === undefined ? undefined : index?.get(keyOf(next))?.[0]);
    item.value = array.format(item, value);
    index?.set(keyOf(value), [item]);
    if (!inherited) this.ownership.push({ kind: 'item', path, wrote: value, before: null, purpose });
    this.inverse.push({ op: 'drop', path, value });
  }

  private drop(path: JsonPath, value: unknown): void {
    const index = this.indexOf(path);
    const items = index?.get(keyOf(value)) ?? [];
    const owned = this.ownership.item(path, value);
    const following = items.at(-1)?.next;
    for (const item of items) this.document.container(path)?.remove(item);
    index?.delete(keyOf(value));
    if (owned) this.ownership.remove(owned);
    if (items.length > 0)
      this.inverse.push({ op: 'add', path, value, inherited: !owned, next: following && valueOfMember(following) });
  }

  private items(path: JsonPath, from: unknown[], to: unknown[]): void {
    const array = this.fillable(path, []);
    const current = array.members.map(valueOfMember);
    const hunks = hunksOnto(current, from, to);
    if (!hunks) throw new EditConflict(`${spell(path)} has been changed since`);
    spliceItems(array, hunks);
    this.indexes.delete(array);
    this.inverse.push({ op: 'items', path, from: withHunks(current, hunks), to: current });
  }

  private names({ path, from, to, absent }: Extract<JsonEdit, { op: 'names' }>): void {
    const written = this.document.value(path);
    if (!Array.isArray(written ?? absent)) throw new EditConflict(`${spell(path)} has been changed since`);
    const current = stringsOf(written ?? absent);
    const value = namesOnto(current, from, to);
    // A list that a person has edited is theirs, and stays where it is.
    if (written !== undefined && !this.ownership.value(path, written)) this.items(path, current, value);
    else if (sameJson(value.toSorted(), absent?.toSorted())) this.make({ op: 'delete', path });
    else this.make({ op: 'set', path, value });
  }

  private lead({ path, remove, insert }: Extract<JsonEdit, { op: 'lead' }>): void {
    const current = itemsOf(this.document.value(path));
    if (!sameJson(current.slice(0, remove.length), remove))
      throw new EditConflict(`${spell(path)} has been changed since`);
    this.items(path, current, [...insert, ...current.slice(remove.length)]);
  }

  private expand(path: JsonPath, value: unknown): void {
    const parent = this.document.container(path.slice(0, -1));
    const member = this.document.member(path);
    if (!parent || !member || parent.open(member)) return;
    this.ownership.push({ kind: 'container', path, wrote: value, before: member.value.toString() });
    member.value = parent.format(member, value);
  }

  private reshaped(parent: Container, member: Member, value: unknown): string | Container {
    reshape(parent, member, JSON.parse(keyOf(value)));
    if (typeof member.value !== 'string') this.indexes = new WeakMap();
    return member.value;
  }

  private putTyped({ path, value, text, comments }: Extract<JsonEdit, { op: 'put' }>): void {
    const spelled = (parent: Container, member: Member): string | Container =>
      text ? parent.reindent(member, text) : this.reshaped(parent, member, value);
    this.put(path, spelled, { comments });
  }

  private restore(edit: Restore): void {
    const { path, expect, text, comments } = edit;
    const member = this.document.member(path);
    if (!sameJson(member && valueOfMember(member), expect)) {
      if ((member?.value.toString() ?? null) !== text) throw new EditConflict(`${spell(path)} has been changed since`);
    } else if (text !== null) this.put(path, () => text, edit);
    else if (member)
      this.remove(path, sameJson(this.document.container(path.slice(0, -1))?.commentsOf(member), comments));
  }

  /** Returns the text that stood there. */
  private put(
    path: JsonPath,
    spelled: (parent: Container, member: Member) => string | Container,
    { next, around, comments }: Pick<Restore, 'next' | 'around' | 'comments'> = {},
  ): string | null {
    const key = path.at(-1) ?? '';
    const parent = this.fillable(path.slice(0, -1), {});
    const existing = parent.find(key);
    const before = existing?.value.toString() ?? null;
    const following = next === undefined ? undefined : parent.find(next);
    const member = existing ?? (around ? parent.reinsert(key, following, around) : parent.insert(key, following));
    if (comments && !existing) parent.comment(member, comments);
    member.value = spelled(parent, member);
    this.inverse.push({ op: 'restore', path, expect: valueOfMember(member), text: before, comments });
    return before;
  }

  private remove(path: JsonPath, withComments: boolean): void {
    const parent = this.document.container(path.slice(0, -1));
    const member = this.document.member(path);
    if (!parent || !member) return;
    const around = withComments ? parent.take(member) : undefined;
    if (!withComments) parent.remove(member);
    this.inverse.push({
      op: 'restore',
      path,
      text: member.value.toString(),
      next: member.next?.key ?? undefined,
      around,
    });
  }
}

/** A file with no value yet gets one after its comments. */
function seeded(blank: string | null, seed: unknown): string {
  const top = blank ?? '';
  const eol = top.includes('\r\n') ? '\r\n' : '\n';
  const value = `${JSON.stringify(seed, null, 2)}\n`.replaceAll('\n', eol);
  return top === '' || top.endsWith('\n') ? top + value : top + eol + value;
}

/** Applies edits to a file's text, which must parse. A new or blank file starts from `seed`. */
export function editJsonc(
  { text, outline }: Contents,
  ownership: readonly OwnershipRecord[],
  edits: readonly JsonEdit[],
  seed: unknown,
): Edited {
  const list = new OwnershipList(text === null ? [] : ownership);
  const hasValue = text !== null && !isBlank(text);
  const start = hasValue ? text : seeded(text, seed);
  if (!hasValue) list.push({ kind: 'container', path: [], wrote: seed, before: text });

  const editor = new Editor(outline ?? start, list);
  const top = editor.document.root;
  // Filling an empty top object changes its white space, which no other record would put back.
  const wasEmpty = hasValue && top.size === 0;
  if (wasEmpty) list.push({ kind: 'container', path: [], wrote: {}, before: text });
  for (const edit of edits) editor.apply(edit);
  editor.tidy(edits.map((edit) => edit.path));

  let result: string | null = editor.document.toString();
  const fileRecord = list.all().find((owned) => owned.path.length === 0);
  if (fileRecord && top.size === Object.keys(fileRecord.wrote ?? {}).length) {
    const { before, wrote } = fileRecord;
    const original = before === null || isBlank(before) ? seeded(before, wrote) : before;
    if (result.replace(/\s/g, '') === original.replace(/\s/g, '')) {
      result = before;
      list.remove(fileRecord);
    }
  }
  return {
    text: result,
    outline: outline && editor.document,
    ownership: list.all(),
    inverse: editor.inverse.reverse(),
  };
}
