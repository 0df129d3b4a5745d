import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { makeScratch, type Scratch } from '../../../../e2e/support/scratch.ts';
import { unreadPolicy } from './policy-stores.ts';

const STORES = { domain: 'com.example.agent', registryKey: 'Agent' };

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
});
afterEach(() => scratch.remove());

test.each(['', 'ada/'])("a macOS profile in the folder '%s' keeps the client from running", async (user) => {
  const systemDir = path.join(scratch.project, 'Application Support');
  const mac = { ...scratch.environment, platform: 'darwin', systemDir } as const;
  scratch.write(`project/Managed Preferences/${user}com.example.other.plist`, '');
  expect(await unreadPolicy(STORES, mac)).toBeUndefined();
  scratch.write(`project/Managed Preferences/${user}com.example.agent.plist`, '');
  expect(await unreadPolicy(STORES, mac)).toContain('com.example.agent.plist holds a policy');
});

test('so does a registry that cannot be asked', async () => {
  const windows = { ...scratch.environment, platform: 'win32', variables: {} } as const;
  expect(await unreadPolicy(STORES, windows)).toContain('the registry cannot be read');
});
