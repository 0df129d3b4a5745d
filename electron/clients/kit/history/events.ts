import { hash } from 'node:crypto';
import { type ItemKind, itemId } from '../../../../shared/inventory/items.ts';
import { isString } from '../../../base/json.ts';
import type { Extract } from './history.ts';
import { operationName } from './operation-name.ts';

/** An event is three numbers: the digest of its id, its time, and one of these or an index into the names. */
export const EVENT_WIDTH = 3;
export const QUESTION = -1;
export const REQUEST = -2;
/** A call's third number also holds its result's size, times this. A fourth number would slow every cached reading. */
export const SIZE_STEP = 2 ** 20;

/** Starts the name of a record that shows an item at work, without being a use of its own. */
export const TRACE = '~';

/** A result follows its call within this many events. */
const RESULT_REACH = 256;
/** What a model gives as a name may be any text. */
const ITEM_NAME = /^[^\n\r]{1,300}$/;

/** 52 bits, which a number holds exactly. */
const digestOf = (id: string): number => Number.parseInt(hash('sha1', id).slice(0, 13), 16);

/** Collects what happened in one part of a history. Events with the same id count once, wherever they are. */
export class EventLog {
  folder: string | null;
  /** For a format that names a turn only in its first line, or in each. It is not kept between readings. */
  turn: unknown;
  /** For a format that gives the size of a result later, by the call's own id. Neither is this. */
  readonly open = new Map<string, { id: string; size: number }>();
  private readonly names: string[];
  private readonly numbers: number[];
  private lastRequest: string | undefined;

  constructor(previous?: Extract) {
    this.folder = previous?.folder ?? null;
    this.names = [...(previous?.names ?? [])];
    this.numbers = [...(previous?.events ?? [])];
  }

  question(id: string, time: number): void {
    this.add(digestOf(`question ${id}`), time, QUESTION);
  }

  request(id: string, time: number): void {
    if (id !== this.lastRequest) this.add(digestOf(`request ${id}`), time, REQUEST);
    this.lastRequest = id;
  }

  call(id: string, time: number, wireName: string, input?: unknown): void {
    const digest = digestOf(`call ${id}`);
    const operation = operationName(wireName, input);
    if (operation) this.addNamed(digest + 1, time, operation);
    this.addNamed(digest, time, wireName);
  }

  /** Of an earlier call and its operation, and of each copy of them. */
  result(id: string, size: number): void {
    const { numbers } = this;
    const digest = digestOf(`call ${id}`);
    for (let at = Math.max(0, numbers.length - RESULT_REACH * EVENT_WIDTH); at < numbers.length; at += EVENT_WIDTH) {
      if (numbers[at] !== digest && numbers[at] !== digest + 1) continue;
      numbers[at + 2] = ((numbers[at + 2] ?? 0) % SIZE_STEP) + Math.ceil(size) * SIZE_STEP;
    }
  }

  /** `name` is as the record has it. The engine finds the item that it stands for. */
  use(id: string, time: number, kind: ItemKind, name: unknown, mark = ''): void {
    if (!isString(name) || !ITEM_NAME.test(name)) return;
    const named = mark + itemId({ kind, name });
    this.addNamed(digestOf(`${named} ${id}`), time, named);
  }

  trace(id: string, time: number, kind: ItemKind, name: unknown): void {
    this.use(id, time, kind, name, TRACE);
  }

  extract(): Extract {
    return { folder: this.folder, names: this.names, events: new Float64Array(this.numbers) };
  }

  private addNamed(digest: number, time: number, name: string): void {
    if (!this.names.includes(name)) this.names.push(name);
    this.add(digest, time, this.names.indexOf(name));
  }

  private add(digest: number, time: number, kind: number): void {
    if (Number.isFinite(time)) this.numbers.push(digest, time, kind);
  }
}
