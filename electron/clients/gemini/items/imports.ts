// Follows the @ imports of one context file, as Gemini CLI does.
import { encode } from '../../../files/encoding.ts';
import type { Site } from '../../kit/client.ts';
import { isWithin } from '../../kit/config/folders.ts';
import type { ItemFiles } from '../../kit/items/item-files.ts';

const DEEPEST = 5;
const MOST_IMPORTS = 1000;
/** A span of code, or an import outside one. */
const IMPORT = /(`{1,16})[\s\S]*?\1|(?<![^ \t\r\n])@([./A-Za-z][^ \t\r\n]*)/g;

export interface Imported {
  file: string;
  importer: string;
  /** Its own part, with the lines around it. Null where that is unknown. */
  text: string | null;
}

export interface Reading {
  site: Site;
  files: ItemFiles;
  /** An import has to lie in this folder. */
  root: string;
  /** Each file follows the importing one, once, and does not stand in the import's place. */
  isFlat: boolean;
  /** The files that are items already. What is imported again counts as part of its importer. */
  listed: Set<string>;
}

/** Gemini CLI takes every context file for UTF-8. */
export function contextText(site: Site, files: ItemFiles, file: string): string | null | undefined {
  const text = files.read(file)?.text;
  if (!text) return text;
  const { encoding } = site.files.text(file);
  return encoding.startsWith('utf16') ? encode(text, encoding).toString() : text;
}

const flatBlock = (file: string, text: string): string =>
  `--- File: ${file} ---\n${text.trim()}\n--- End of File: ${file} ---`;

export function withImports(
  reading: Reading,
  top: string,
  whole: string,
): { text: string | null; imports: Imported[] } {
  const { site, files, root, isFlat, listed } = reading;
  const { dirname, resolve } = site.paths;
  const imports: Imported[] = [];
  const flattened = new Set<string>();
  let followed = 0;

  function follow(written: string, file: string, above: string[], owner: string): string {
    const target = resolve(dirname(file), written);
    const left = (comment: string): string => (isFlat ? `@${written}` : `<!-- ${comment} -->`);
    if (
      /^(?:file|https?):\/\//.test(written) ||
      !isWithin(site.files.realPathOf(root), site.files.realPathOf(target), site.environment.platform)
    )
      return left(`Import failed: ${written} - Path traversal attempt`);
    if (above.includes(target) || flattened.has(target)) return left(`File already processed: ${written}`);
    const text = contextText(site, files, target);
    if (text === undefined)
      return left(`Import failed: ${written} - ENOENT: no such file or directory, access '${target}'`);
    if (isFlat) flattened.add(target);
    const item: Imported | undefined = listed.has(target) ? undefined : { file: target, importer: owner, text: null };
    if (item) imports.push(item);
    listed.add(target);
    const inner = expand(text ?? '', target, [...above, target], item ? target : owner);
    const block = isFlat
      ? `${flatBlock(target, inner)}\n\n`
      : `<!-- Imported from: ${written} -->\n${inner}\n<!-- End of import from: ${written} -->\n`;
    if (item && text !== null) item.text = block;
    return (isFlat ? `@${written}` : '') + (item ? '' : block);
  }

  function expand(text: string, file: string, above: string[], owner: string): string {
    if (!isFlat && above.length >= DEEPEST) return text;
    return text.replace(IMPORT, (found, _ticks, written?: string) =>
      written === undefined || ++followed > MOST_IMPORTS ? found : follow(written, file, above, owner),
    );
  }

  const text = expand(whole, top, [], top);
  if (followed <= MOST_IMPORTS) return { text: isFlat ? flatBlock(dirname(top), text) : text.trim(), imports };
  const message =
    'This leads to more than 1,000 imports, the most that Tare follows, so its figure is unknown. Import fewer files.';
  files.problems.push({ kind: 'notice', file: top, message });
  return { text: null, imports };
}
