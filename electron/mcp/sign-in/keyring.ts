import type { AsyncEntry } from '@napi-rs/keyring';
import type { Environment } from '../../base/environment.ts';
import { abortable } from './abortable.ts';

const SERVICE = 'Tare';
/** Windows holds 2,560 bytes in one entry, at two a character. */
const PART_LENGTH = 1200;
/** Long enough to answer the system's prompt to unlock it. */
const DEADLINE_MS = 30_000;

type PartAt = (index: number) => AsyncEntry;

/** Tare's own entries in the system's keyring. Each call rejects where there is none, or it stays locked. */
export class Keyring {
  constructor(private readonly environment: Environment) {}

  read(account: string): Promise<string> {
    return this.using(account, async (partAt) => {
      const parts: string[] = [];
      for (let part = await partAt(0).getPassword(); part; part = await partAt(parts.length).getPassword()) {
        parts.push(part);
      }
      return Buffer.from(parts.join(''), 'base64').toString();
    });
  }

  write(account: string, text: string): Promise<void> {
    const encoded = Buffer.from(text).toString('base64');
    // macOS asks the user about each entry, so there it stays in one.
    const length = this.environment.platform === 'darwin' ? encoded.length : PART_LENGTH;
    const count = Math.ceil(encoded.length / length);
    return this.using(account, async (partAt) => {
      for (let index = 0; index < count; index += 1) {
        await partAt(index).setPassword(encoded.slice(index * length, (index + 1) * length));
      }
      await removeFrom(count, partAt);
    });
  }

  remove(account: string): Promise<void> {
    return this.using(account, (partAt) => removeFrom(0, partAt));
  }

  private async using<Result>(account: string, work: (partAt: PartAt) => Promise<Result>): Promise<Result> {
    const { platform, variables } = this.environment;
    if (variables.TARE_KEYRING === 'off') throw new Error('TARE_KEYRING is off');
    // Without either, libdbus would start a bus of its own, which would outlive Tare.
    if (platform === 'linux' && !variables.DBUS_SESSION_BUS_ADDRESS && !variables.XDG_RUNTIME_DIR) {
      throw new Error('there is no desktop session');
    }
    const { AsyncEntry } = await import('@napi-rs/keyring');
    // Left to choose, the library falls back on the kernel's store, which a restart empties.
    const partAt: PartAt = (index) =>
      new AsyncEntry(SERVICE, `${account}.${index}`, { linux: { store: 'secret-service' } });
    return abortable(work(partAt), AbortSignal.timeout(DEADLINE_MS));
  }
}

async function removeFrom(first: number, partAt: PartAt): Promise<void> {
  for (let index = first; await partAt(index).deleteCredential(); ) index += 1;
}
