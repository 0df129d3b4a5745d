import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { makeScratch } from '../../../e2e/support/scratch.ts';
import { siteIn } from '../kit/config/starting.ts';
import { readConfig } from './config.ts';

test.each([
  ['darwin', 'NFC'],
  // There the two spellings are two folders.
  ['linux', 'NFD'],
] as const)('on %s, a folder with a separate accent is looked up as %s', (platform, form) => {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const project = '/nowhere/cafe\u0301';
  const state = scratch.write('home/.claude.json', { projects: { [project.normalize('NFC')]: {} } });
  const site = siteIn({ ...scratch.environment, home: path.dirname(state), platform }, project);
  expect(readConfig(site).projectKey).toBe(project.normalize(form));
});
