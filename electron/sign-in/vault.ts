import fs from 'node:fs';
import path from 'node:path';
import type { TokenPlace } from '../../shared/inventory.ts';
import type { Environment } from '../environment.ts';
import { messageOf, TareError } from '../errors.ts';
import { withOwnLock } from '../files/locks.ts';
import { digest, readCache, writeOwnFile } from '../files/own-files.ts';
import { valueAt } from '../json.ts';
import { type Grant, grantFor } from './grant.ts';
import { Keyring } from './keyring.ts';

const VERSION = 1;

/** A parser's own error would quote the tokens. */
function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function keyringFailure(error: unknown): never {
  const message = `Its sign-in is in the system's keyring, which did not open (${messageOf(error)}). Unlock that, and try again.`;
  throw new TareError('refused', message);
}

/**
 * Where each server's grant is kept. A small file says which servers are in the keyring, so that drawing a
 * view, or connecting to any other server, never loads the keyring or makes it ask for a password.
 */
export class Vault {
  private readonly folder: string;
  private readonly keyring: Keyring;
  private readonly memory = new Map<string, Grant>();

  constructor(environment: Environment) {
    this.folder = path.join(environment.dataDir, 'sign-ins');
    this.keyring = new Keyring(environment);
  }

  fileOf(url: string): string {
    return path.join(this.folder, `${digest(url)}.json`);
  }

  placeOf(url: string): TokenPlace | null {
    return this.memory.has(url) ? 'memory' : this.lastingPlaceOf(url);
  }

  /** A refresh token may work only once, so every read and write is inside this, in every Tare. */
  alone<Result>(url: string, work: () => Promise<Result>): Promise<Result> {
    return withOwnLock(this.fileOf(url), work);
  }

  /** Null also where what was kept is damaged: a new sign-in replaces it. */
  async read(url: string): Promise<Grant | null> {
    const place = this.placeOf(url);
    if (place === 'memory') return this.memory.get(url) ?? null;
    const record = this.recordOf(url);
    if (place !== 'keyring') return grantFor(url, valueAt(record, 'grant'));
    return grantFor(url, parsed(await this.keyring.read(digest(url)).catch(keyringFailure)));
  }

  /** In the keyring if it will take it. Otherwise in a file if the user agrees, or has for this server. */
  async write(grant: Grant, fileAgreed = false): Promise<void> {
    const { url } = grant;
    this.recordOf(url);
    this.memory.set(url, grant);
    const inKeyring = await this.keyring.write(digest(url), JSON.stringify(grant)).then(
      () => true,
      () => false,
    );
    if (!inKeyring && !fileAgreed && this.lastingPlaceOf(url) !== 'file') return;
    const kept = inKeyring ? { place: 'keyring' } : { place: 'file', grant };
    writeOwnFile(this.fileOf(url), { version: VERSION, ...kept });
    this.memory.delete(url);
  }

  async remove(url: string): Promise<void> {
    this.memory.delete(url);
    if (this.lastingPlaceOf(url) === 'keyring') await this.keyring.remove(digest(url)).catch(keyringFailure);
    fs.rmSync(this.fileOf(url), { force: true });
  }

  private lastingPlaceOf(url: string): TokenPlace | null {
    const place = valueAt(readCache(this.fileOf(url)), 'place');
    return place === 'keyring' || place === 'file' ? place : null;
  }

  /** Refuses a format that this release would misread, or lose by writing over it. */
  private recordOf(url: string): unknown {
    const file = this.fileOf(url);
    const record = readCache(file);
    if (Number(valueAt(record, 'version')) > VERSION) {
      throw new TareError('refused', `${file} was written by a newer Tare. Update Tare, or move that file away.`);
    }
    return record;
  }
}
