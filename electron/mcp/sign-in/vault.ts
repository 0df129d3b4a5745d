import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import type { TokenPlace } from '../../../shared/inventory/inventory.ts';
import type { Environment } from '../../base/environment.ts';
import { messageOf, TareError } from '../../base/errors.ts';
import { parsed, valueAt } from '../../base/json.ts';
import { withOwnLock } from '../../files/own/locks.ts';
import { readCache, writeOwnFile } from '../../files/own/own-files.ts';
import { type Grant, grantFor, idOf } from './grant.ts';
import { Keyring } from './keyring.ts';

const VERSION = 1;

const labelShape = z.lazy(() =>
  z.object({
    server: z.string(),
    host: z.string(),
    client: z.string(),
    /** Null for an entry that serves every project. */
    project: z.nullable(z.string()),
    /** The key of what the server listed for this account. */
    listing: z.string(),
  }),
);

/** What a sign-in was made for, by which a person finds it once its entry has changed or gone. It holds no secret. */
export type Label = z.infer<typeof labelShape>;

function keyringFailure(error: unknown): never {
  const message = `Its sign-in is in the system's keyring, which did not open (${messageOf(error)}). Unlock that, and try again.`;
  throw new TareError('refused', message);
}

/**
 * Where each server's grant is kept, by `idOf` its URL. A small file says which servers are in the keyring, so that drawing a
 * view, or connecting to any other server, never loads the keyring or makes it ask for a password.
 */
export class Vault {
  private readonly folder: string;
  private readonly keyring: Keyring;
  private readonly memory = new Map<string, { grant: Grant; label: Label | undefined }>();

  constructor(environment: Environment) {
    this.folder = path.join(environment.dataDir, 'sign-ins');
    this.keyring = new Keyring(environment);
  }

  fileOf(id: string): string {
    return path.join(this.folder, `${id}.json`);
  }

  placeOf(id: string): TokenPlace | null {
    return this.memory.has(id) ? 'memory' : this.lastingPlaceOf(id);
  }

  /** The id of every sign-in. It asks nothing of the keyring. */
  ids(): string[] {
    const files = fs.existsSync(this.folder) ? fs.readdirSync(this.folder) : [];
    const lasting = files.map((file) => path.basename(file, '.json')).filter((id) => this.lastingPlaceOf(id));
    return [...new Set([...lasting, ...this.memory.keys()])];
  }

  labelOf(id: string): Label | undefined {
    return this.memory.get(id)?.label ?? labelShape.safeParse(valueAt(readCache(this.fileOf(id)), 'label')).data;
  }

  /** A refresh token may work only once, so every read and write is inside this, in every Tare. */
  alone<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    return withOwnLock(this.fileOf(id), work);
  }

  read(url: string): Promise<Grant | null> {
    return this.readById(idOf(url));
  }

  /** Null also where what was kept is damaged: a new sign-in replaces it. */
  async readById(id: string): Promise<Grant | null> {
    const place = this.placeOf(id);
    if (place === 'memory') return this.memory.get(id)?.grant ?? null;
    const record = this.recordOf(id);
    if (place !== 'keyring') return grantFor(id, valueAt(record, 'grant'));
    return grantFor(id, parsed(await this.keyring.read(id).catch(keyringFailure)));
  }

  /** In the keyring if it will take it. Otherwise in a file if the user agrees, or has for this server. */
  async write(grant: Grant, fileAgreed = false, given?: Label): Promise<void> {
    const id = idOf(grant.url);
    this.recordOf(id);
    const label = given ?? this.labelOf(id);
    this.memory.set(id, { grant, label });
    const inKeyring = await this.keyring.write(id, JSON.stringify(grant)).then(
      () => true,
      () => false,
    );
    if (!inKeyring && !fileAgreed && this.lastingPlaceOf(id) !== 'file') return;
    const kept = inKeyring ? { place: 'keyring' } : { place: 'file', grant };
    writeOwnFile(this.fileOf(id), { version: VERSION, ...kept, label });
    this.memory.delete(id);
  }

  async remove(id: string): Promise<void> {
    this.memory.delete(id);
    if (this.lastingPlaceOf(id) === 'keyring') await this.keyring.remove(id).catch(keyringFailure);
    fs.rmSync(this.fileOf(id), { force: true });
  }

  private lastingPlaceOf(id: string): TokenPlace | null {
    const place = valueAt(readCache(this.fileOf(id)), 'place');
    return place === 'keyring' || place === 'file' ? place : null;
  }

  /** Refuses a format that this release would misread, or lose by writing over it. */
  private recordOf(id: string): unknown {
    const file = this.fileOf(id);
    const record = readCache(file);
    if (Number(valueAt(record, 'version')) > VERSION) {
      throw new TareError('refused', `${file} was written by a newer Tare. Update Tare, or move that file away.`);
    }
    return record;
  }
}
