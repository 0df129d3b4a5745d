import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { makeScratch, REPOSITORY } from '../../e2e/support/scratch.ts';
import { WITH_TYPESCRIPT } from '../../electron/mcp/fixtures/connecting.ts';

const scratch = makeScratch();

beforeAll(() => {
  for (const name of ['biome.json', 'build/lint']) {
    fs.cpSync(path.join(REPOSITORY, name), path.join(scratch.project, name), { recursive: true });
  }
});
afterAll(() => scratch.remove());

function lint(file: string, code: string) {
  scratch.write(path.join(scratch.project, file), code);
  const biome = path.join(REPOSITORY, 'node_modules', '@biomejs', 'biome', 'bin', 'biome');
  const args = [biome, 'lint', '--error-on-warnings', '--vcs-enabled=false', file];
  return spawnSync(process.execPath, args, { cwd: scratch.project, env: scratch.env, encoding: 'utf8' });
}

const uses = (name: string, from: string) => `import { ${name} } from '${from}';\nconsole.log(${name});\n`;
const COMPARES = "export const isIt = (id: string): boolean => id === 'opencode';";
const SWITCHES = "export function go(id: string): void { switch (id) { case 'windsurf': console.log(id); } }";

// Each line breaks a rule in the first file, and is in order in the second.
test.each([
  [uses('join', 'node:path'), 'shared/a.ts', 'electron/a.ts', 'noNodejsModules'],
  [uses('join', 'node:path'), 'renderer/a.ts', 'electron/a.ts', 'noNodejsModules'],
  [uses('memo', 'react'), 'shared/a.ts', 'renderer/a.ts', 'shared/ is pure'],
  [uses('b', '../electron/b.ts'), 'shared/a.ts', 'build/a.ts', 'shared/ is pure'],
  [uses('b', '../../electron/files/b.ts'), 'renderer/page/a.ts', 'build/measure/a.ts', 'renderer/ imports only'],
  [uses('b', '../renderer/b.ts'), 'electron/a.ts', 'build/a.ts', 'electron/ imports only'],
  [uses('app', 'electron'), 'electron/files/a.ts', 'electron/desktop/a.ts', 'Only electron/desktop/'],
  [uses('ipcMain', 'electron'), 'electron/desktop/a.ts', 'electron/desktop/requests.ts', 'Raw IPC'],
  [uses('ipcRenderer', 'electron'), 'electron/desktop/a.ts', 'electron/desktop/bridge.ts', 'Raw IPC'],
  ['console.log(process.env.HOME);', 'electron/a.ts', 'electron/base/environment.ts', 'from the Environment'],
  [COMPARES, 'renderer/a.ts', 'electron/clients/a.ts', "client's name"],
  [SWITCHES, 'electron/a.ts', 'electron/clients/a.ts', "client's name"],
  ['export function one() { return 1; }', 'shared/a.ts', 'shared/a.test.ts', 'useExplicitReturnType'],
  ['export const one = () => Date.now();', 'shared/a.ts', 'shared/a.test.ts', 'useExplicitReturnType'],
])('%j fails lint in %s and passes in %s', (code, breach, allowed, reason) => {
  expect(lint(breach, code)).toMatchObject({ status: 1, stderr: expect.stringContaining(reason) });
  expect(lint(allowed, code)).toMatchObject({ status: 0 });
});

test('`any` fails lint, in tests too', () => {
  expect(lint('shared/a.test.ts', 'export const a: any = 1;')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('noExplicitAny'),
  });
});

function lintLayers(file: string, code: string) {
  const own = makeScratch();
  try {
    for (const top of ['shared', 'electron', 'renderer']) fs.mkdirSync(path.join(own.project, top));
    own.write(path.join(own.project, file), code);
    const args = [...WITH_TYPESCRIPT, path.join(REPOSITORY, 'build/lint/layers.ts')];
    return spawnSync(process.execPath, args, { cwd: own.project, env: own.env, encoding: 'utf8' });
  } finally {
    own.remove();
  }
}

test.each([
  ['electron/files/a.ts', "import { b } from '../engine/read/b.ts';"],
  ['electron/files/a.ts', "import type { B } from '../mcp/b.ts';"],
  ['electron/files/a.ts', "type B = import('../mcp/b.ts').B;"],
  ['electron/files/a.ts', "export const b = () => import('../mcp/b.ts');"],
  ['electron/files/jsonc/a.ts', "export { b } from '../b.ts';"],
  ['electron/clients/codex/a.ts', "import { b } from '../grok/b.ts';"],
  ['electron/cli/a.ts', "import { b } from '../gateway/b.ts';"],
  ['renderer/parts/a.tsx', "import { b } from '../state/b.ts';"],
  ['renderer/pages/budget/a.tsx', "import '../servers/b.css';"],
])('%s may not %s', (file, code) => {
  expect(lintLayers(file, code)).toMatchObject({ status: 1, stderr: expect.stringContaining('against the order') });
});

test('an import from a lower layer passes, and a folder without a layer does not', () => {
  const code = "import { b } from '../../files/b.ts';";
  expect(lintLayers('electron/engine/read/a.ts', code)).toMatchObject({ status: 0 });
  expect(lintLayers('electron/engine/new/a.ts', code)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('in no layer'),
  });
});
