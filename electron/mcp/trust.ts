import path from 'node:path';
import * as z from 'zod/mini';
import { digest, Store } from '../files/own/own-files.ts';
import type { Launch } from './protocol/listing.ts';

const shape = z.lazy(() => z.object({ version: z.literal(1), fingerprints: z.array(z.string()) }));

/** Changes with anything that decides what runs, so that a changed entry is asked about again. */
export function fingerprintOf(project: string, launch: Launch, ofGateway: readonly string[] = []): string {
  // Earlier releases took a WebSocket for HTTP, and its URL tells them apart.
  const hashed = launch.transport === 'ws' ? { ...launch, transport: 'http' } : launch;
  return digest(JSON.stringify([project, hashed, ...ofGateway]));
}

/** The projects' own servers that the user has agreed to start. */
export class Trust {
  private readonly store: Store<z.infer<typeof shape>>;
  private readonly forNow = new Set<string>();

  constructor(dataDir: string) {
    this.store = new Store(path.join(dataDir, 'trust.json'), shape, { version: 1, fingerprints: [] });
  }

  read(): Set<string> {
    return new Set([...this.store.read().fingerprints, ...this.forNow]);
  }

  /** Until this program ends. */
  grantOnce(fingerprints: readonly string[]): void {
    for (const fingerprint of fingerprints) this.forNow.add(fingerprint);
  }

  grant(fingerprints: readonly string[]): Promise<void> {
    return this.store.update((trust) => ({
      ...trust,
      fingerprints: [...new Set([...trust.fingerprints, ...fingerprints])],
    }));
  }
}
