import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { makeScratch, REPOSITORY } from '../../e2e/support/scratch.ts';

const scratch = makeScratch();
afterAll(() => scratch.remove());

test('a kind of change that lacks a label or a handler fails to compile', () => {
  for (const name of ['shared', 'electron'])
    fs.cpSync(path.join(REPOSITORY, name), path.join(scratch.project, name), { recursive: true });
  fs.symlinkSync(path.join(REPOSITORY, 'node_modules'), path.join(scratch.project, 'node_modules'), 'junction');
  const include = ['electron/engine/changes/handlers.ts', 'electron/**/*.d.ts'];
  scratch.write('project/tsconfig.json', { extends: path.join(REPOSITORY, 'tsconfig.json'), include });
  const read = (name: string) => scratch.read(`project/shared/changes/${name}.ts`) ?? '';
  const unlabelled = read('server')
    .replace("literal('server')", "literal('skill')")
    .replace(/^ {2}label: .*$/m, '');
  scratch.write('project/shared/changes/skill.ts', unlabelled);
  const tables = read('change').replace('z.union([', 'z.union([skillShape,').replace('>> } = {', '>> } = { skill,');
  const imported = "import { server as skill, serverShape as skillShape } from './skill.ts';";
  scratch.write('project/shared/changes/change.ts', `${imported}\n${tables}`);

  const tsc = path.join(REPOSITORY, 'node_modules', 'typescript', 'bin', 'tsc');
  const { stdout } = spawnSync(process.execPath, [tsc], { cwd: scratch.project, env: scratch.env, encoding: 'utf8' });
  expect(stdout.match(/^\S.*/gm)).toEqual([
    expect.stringMatching(/handlers\.ts.*Property 'skill' is missing/),
    expect.stringMatching(/skill\.ts.*Property 'label' is missing/),
  ]);
});
