import { hash } from 'node:crypto';
import type { Extract } from './history.ts';
import { operationName } from './operation-name.ts';

/** An event is three numbers: the digest of its id, its time, and one of these or an index into the names. */
export const EVENT_WIDTH = 3;
export const QUESTION = -1;
export const REQUEST = -2;

/** 52 bits, which a number holds exactly. */
const digestOf = (id: string): number => Number.parseInt(hash('sha1', id).slice(0, 13), 16);

/** Collects what happened in one part of a history. Events with the same id count once, wherever they are. */
export class EventLog {
  folder: string | null;
  /** For a format that names a turn only in its first line. It is not kept between readings. */
  turn: unknown;
  private readonly names: string[];
  private readonly numbers: number[];
  private lastRequest: string | undefined;

  constructor(previous?: Extract) {
    this.folder = previous?.folder ?? null;
    this.names = [...(previous?.names ?? [])];
    this.numbers = [...(previous?.events ?? [])];
  }

  question(id: string, time: number): void {
    this.add(`question ${id}`, time, QUESTION);
  }

  request(id: string, time: number): void {
    if (id !== this.lastRequest) this.add(`request ${id}`, time, REQUEST);
    this.lastRequest = id;
  }

  call(id: string, time: number, wireName: string, input?: unknown): void {
    const operation = operationName(wireName, input);
    if (operation) this.call(`${id} operation`, time, operation);
    if (!this.names.includes(wireName)) this.names.push(wireName);
    this.add(`call ${id}`, time, this.names.indexOf(wireName));
  }

  extract(): Extract {
    return { folder: this.folder, names: this.names, events: new Float64Array(this.numbers) };
  }

  private add(id: string, time: number, kind: number): void {
    if (Number.isFinite(time)) this.numbers.push(digestOf(id), time, kind);
  }
}
