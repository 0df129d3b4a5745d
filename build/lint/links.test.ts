import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../targets.ts';

const PAGES = ['.', 'docs'].flatMap((folder) =>
  fs
    .readdirSync(path.join(ROOT, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => path.join(ROOT, folder, name)),
);

const proseOf = (page: string): string => fs.readFileSync(page, 'utf8').replace(/^ *```[\s\S]*?^ *```/gm, '');

/** As GitHub makes them. */
const anchorsOf = (page: string): string[] =>
  [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(([, heading = '']) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );

test('every link in the docs leads to a file and a heading that exist', () => {
  const broken = PAGES.flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)]
      .filter(([, file, anchor]) => {
        const target = file ? path.resolve(path.dirname(page), file) : page;
        return !fs.existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${path.relative(ROOT, page)}: ${link}`),
  );
  expect(broken).toEqual([]);
});
