import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** The tests that only `npm run test:full` runs. Every other file is in `npm test`. */
const FULL = [
  'e2e/{clients,gateway,usage,vocabulary}/**/*.test.ts',
  '{shared,electron,renderer,build,e2e}/**/*.full.test.ts',
];

/** It fakes the clock, which undici takes hold of at a process's first request. */
const OWN_PROCESS = 'e2e/gateway/patience.test.ts';

const INSTALLED = '**/node_modules/**';

// Files share a worker and its modules, since loading the engine anew takes longer than most of their tests.
// The limits only catch a hang: tests start real servers and clients, on machines that may be busy.
const UNIT = { isolate: false, testTimeout: 60_000, hookTimeout: 60_000 };
const END_TO_END = { isolate: false, testTimeout: 600_000, hookTimeout: 300_000 };

/** The slowest first, so that no worker ends alone. A fresh clone has no timings, and a file's size says little. */
const ORDER = [
  '/e2e/safe-writes.',
  '/plan.',
  '/switching.',
  '/sign-in.',
  '/remote.',
  '/properties.',
  '/e2e/windows/',
  '/e2e/clients/',
  '/e2e/',
  '/',
];

class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => ORDER.findIndex((part) => moduleId.includes(part));
    return (await super.sort(files)).toSorted((one, other) => rank(one) - rank(other));
  }
}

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
          exclude: [INSTALLED, ...FULL],
          ...UNIT,
        },
      },
      {
        test: { name: 'e2e', include: ['e2e/**/*.test.ts'], exclude: [INSTALLED, ...FULL], ...END_TO_END },
      },
      { test: { name: 'full:own-process', include: [OWN_PROCESS], ...UNIT, isolate: true } },
      { test: { name: 'full:e2e', include: FULL, exclude: [INSTALLED, OWN_PROCESS], ...END_TO_END } },
    ],
  },
});
