import { createHash, hash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type * as z from 'zod/mini';
import { explanationOf, systemCodeOf, TareError, writeFailure } from '../../base/errors.ts';
import { valueAt } from '../../base/json.ts';
import { whenFree } from '../../base/when-free.ts';
import { withOwnLock } from './locks.ts';

const CHUNK = 2 ** 20;

function digestOf(chunks: Iterable<string | Buffer>): string {
  const running = createHash('sha256');
  for (const chunk of chunks) running.update(chunk);
  return running.digest('hex').slice(0, 32);
}

export const digest = (data: string | Buffer): string => hash('sha256', data).slice(0, 32);

function* chunksOf(file: string): Generator<Buffer> {
  const [descriptor, buffer] = [fs.openSync(file, 'r'), Buffer.allocUnsafe(CHUNK)];
  try {
    for (let size = fs.readSync(descriptor, buffer); size > 0; size = fs.readSync(descriptor, buffer))
      yield buffer.subarray(0, size);
  } finally {
    fs.closeSync(descriptor);
  }
}

export const digestOfFile = (file: string): string => digestOf(chunksOf(file));

export const uniqueId = (): string => randomBytes(6).toString('hex');

/** Replaces one of Tare's own files whole or not at all, readable by its owner alone. */
export function replaceOwnFile(file: string, write: (descriptor: number) => void): void {
  const temporary = `${file}.${uniqueId()}.tmp`;
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  const descriptor = fs.openSync(temporary, 'w', 0o600);
  try {
    try {
      write(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    whenFree(() => fs.renameSync(temporary, file));
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

export function writeOwnFile(file: string, value: unknown, { flush = true, indent = 0 } = {}): void {
  try {
    replaceOwnFile(file, (descriptor) => {
      fs.writeFileSync(descriptor, JSON.stringify(value, null, indent));
      if (flush) fs.fsyncSync(descriptor);
    });
  } catch (error) {
    throw writeFailure(file, error);
  }
}

/** Anything that can be worked out again. One that is missing, damaged or unwritable costs only time. */
export function readCache(file: string): unknown {
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8'));
  } catch {
    return undefined;
  }
}

export function writeCache(file: string, value: unknown): void {
  try {
    writeOwnFile(file, value, { flush: false });
  } catch {
    // See `readCache`.
  }
}

/** One of the files in which Tare keeps what a person would miss. It is never overwritten unread. */
export class Store<Value extends { version: number }> {
  constructor(
    readonly file: string,
    private readonly shape: z.ZodMiniType<Value>,
    private readonly empty: Value,
  ) {}

  read(): Value {
    let stored: unknown;
    try {
      stored = JSON.parse(fs.readFileSync(this.file, 'utf8'));
    } catch (error) {
      if (systemCodeOf(error) === 'ENOENT' || systemCodeOf(error) === 'ENOTDIR') return structuredClone(this.empty);
      if (error instanceof SyntaxError) throw this.damaged('it is not whole JSON');
      const [cause, next] = explanationOf(error);
      throw new TareError('refused', `Could not read ${this.file}: ${cause}. ${next}, and try again.`);
    }
    if (Number(valueAt(stored, 'version')) > this.empty.version) {
      throw new TareError('refused', `${this.file} was written by a newer Tare. Update Tare, or move that file away.`);
    }
    const result = this.shape.safeParse(stored);
    if (result.success) return result.data;
    const key = result.error.issues[0]?.path.join('.');
    throw this.damaged(key ? `unexpected "${key}"` : 'it holds no JSON object');
  }

  /** For work that can do without it. Undefined where it is damaged, closed or of a newer Tare. */
  readIfSound(): Value | undefined {
    try {
      return this.read();
    } catch {
      return undefined;
    }
  }

  update(change: (value: Value) => Value): Promise<void> {
    // In lines, since History shows a change to the settings as a diff.
    return withOwnLock(this.file, () => writeOwnFile(this.file, change(this.read()), { indent: 2 }));
  }

  private damaged(cause: string): TareError {
    return new TareError(
      'refused',
      `${this.file} is damaged (${cause}): mend it, or move it away and Tare starts a new one, which changes no client's config.`,
    );
  }
}
