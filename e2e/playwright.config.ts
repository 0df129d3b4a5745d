import { defineConfig } from '@playwright/test';

const STORY = 'window/story.spec.ts';

// The limits only catch a hang: each test starts the real app and real servers, on machines that may be busy.
export default defineConfig({
  testDir: '.',
  projects: [
    { name: 'quick', testMatch: STORY },
    { name: 'full', testMatch: '*.spec.ts', testIgnore: STORY },
  ],
  outputDir: '../test-results',
  workers: 2,
  forbidOnly: true,
  reporter: [['list'], ['./support/failure-reporter.ts']],
  timeout: 300_000,
  expect: { timeout: 45_000 },
});
