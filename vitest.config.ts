import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

// Files share a worker and its modules, since loading the engine anew takes longer than most of their tests.
const common = { exclude: ['**/node_modules/**'], isolate: false };

/** It fakes the clock, which undici takes hold of at a process's first request. */
const OWN_PROCESS = 'e2e/gateway/patience.test.ts';

/** The slowest first, so that no worker ends alone. A fresh clone has no timings, and a file's size says little. */
const ORDER = ['/e2e/safe-writes.', '/e2e/clients/', '/e2e/', '/electron/engine/', '/'];

class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => ORDER.findIndex((part) => moduleId.includes(part));
    return (await super.sort(files)).toSorted((one, other) => rank(one) - rank(other));
  }
}

// The limits only catch a hang: tests start real servers and clients, on machines that may be busy.
export default defineConfig({
  test: {
    // Twice the cores of a small machine, since tests also wait for deadlines and the disk.
    maxWorkers: 4,
    sequence: { sequencer: SlowestFirst },
    projects: [
      {
        test: {
          name: 'unit',
          include: ['{shared,electron,renderer,build}/**/*.test.{ts,tsx}'],
          ...common,
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      {
        test: {
          name: 'e2e',
          include: ['e2e/**/*.test.ts'],
          ...common,
          exclude: [...common.exclude, OWN_PROCESS],
          testTimeout: 600_000,
          hookTimeout: 300_000,
        },
      },
      { test: { name: 'own-process', include: [OWN_PROCESS], isolate: true, testTimeout: 60_000 } },
    ],
  },
});
