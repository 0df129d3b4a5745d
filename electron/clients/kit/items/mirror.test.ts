import { expect, onTestFinished, test } from 'vitest';
import { makeScratch } from '../../../../e2e/support/scratch.ts';
import { siteIn } from '../config/starting.ts';
import { mirrored } from './mirror.ts';

const PLAIN = '---\r\nname: a\r\ndescription: >\r\n  Two\r\n  lines\r\n---\r\n';
const KEPT = '---\nname: a\n---\nFirst.\n';

test.each([
  ['a harmless header stays as written', 'skill', 'a.md', `${PLAIN}First.\r\nSecond.`, `${PLAIN}First.\r\n`],
  ['an instruction file stays whole', 'instructions', 'a.md', 'First.\nSecond.', 'First.\nSecond.'],
  ['hooks go', 'subagent', 'a.md', '---\nname: a\nhooks:\n  Stop: run\n---\nFirst.\n', KEPT],
  ['so do those under an escaped key', 'skill', 'a.md', '---\nname: a\n"\\x68ooks": run\n---\nFirst.\n', KEPT],
  [
    'and a header that does not parse',
    'skill',
    'a.md',
    '---\nname: "a\nhooks: run\n---\nFirst.\n',
    '---\n{}\n---\nFirst.\n',
  ],
  ['a header of code is not copied', 'instructions', 'a.md', '---js\n{ a: run() }\n---\nFirst.', undefined],
  ['nor is an import that is no prose', 'instructions', '.env', 'TOKEN=secret', undefined],
])('%s', (_title, kind, name, text, copy) => {
  const { environment, project, write, remove } = makeScratch();
  onTestFinished(remove);
  const items = [{ kind, source: { file: write(`project/${name}`, text), scope: 'project' } }];
  expect(mirrored({ site: siteIn(environment, project), inventory: { items }, placeOf: () => 'copy' }).copy).toBe(copy);
});
