import { defineConfig } from 'vitest/config';

const exclude = ['**/node_modules/**'];

// The limits only catch a hang: tests start real servers and clients, on machines that may be busy.
export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          name: 'unit',
          include: ['{shared,electron,renderer,build}/**/*.test.{ts,tsx}'],
          exclude,
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      { test: { name: 'e2e', include: ['e2e/**/*.test.ts'], exclude, testTimeout: 300_000, hookTimeout: 300_000 } },
    ],
  },
});
