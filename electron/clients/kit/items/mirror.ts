// The items' own Markdown for Verify's copy, without anything that a client could run.
import { dump } from 'js-yaml';
import type { Item, ItemKind } from '../../../../shared/inventory/items.ts';
import { pick } from '../verify/pick.ts';
import type { Stage } from '../verify-adapter.ts';
import { type ItemFile, ItemFiles } from './item-files.ts';

/** An import of any other kind, such as `.env`, could hold a credential. */
const PROSE = /\.(?:md|mdx|mdc|markdown|txt|rst)$/i;

/** These name, word or hide an item. Any other key could start a hook or a server. */
const HARMLESS =
  `name description when_to_use when-to-use argument-hint disable-model-invocation user-invocable metadata
  license paths globs alwaysApply tools disallowedTools memory keep-coding-instructions force-for-plugin`.split(/\s+/);

const HEADER = /^---[ \t]*\r?\n(?=\w)(.*?\n)---[ \t]*(?:\r?\n|$)/s;
const OPENS_HEADER = /^\s*---/;

/** By its lines as well as by its keys, since a client's parser may take what Tare's does not. */
function isHarmless(header: string, read: ItemFile): boolean {
  const lines = header.split(/[\r\n\u0085\u2028\u2029]/).filter((line) => !/^(?:[ \t#]|- |$)/.test(line));
  const keys = [...lines.map((line) => line.split(':', 1)[0] ?? ''), ...Object.keys(read.settings())];
  return keys.every((key) => HARMLESS.includes(key)) && !/^\s*["']?(?:hooks|mcp_?servers)\b/im.test(header);
}

/** Of a skill's or a subagent's body, no request has more than the first line. */
function harmlessText(read: ItemFile, text: string, kind: ItemKind): string | undefined {
  const cut = (body: string): string =>
    kind === 'skill' || kind === 'subagent' ? (/^\s*[^\n]*\n?/.exec(body)?.[0] ?? '') : body;
  if (!OPENS_HEADER.test(text)) return cut(text);
  const [whole, header] = HEADER.exec(text) ?? [];
  if (whole && header && isHarmless(header, read)) return whole + cut(text.slice(whole.length));
  // Such as `---js`, which some parsers run.
  if (read.body() === text) return undefined;
  const settings = dump(pick(read.settings(), HARMLESS), { lineWidth: -1 });
  return `---\n${settings}---\n${cut(read.body().replace(/^.*\r?\n/, ''))}`;
}

/** By its path in the copy, the file of each item that `placeOf` has a place for, on or off. */
export function mirrored(
  stage: Stage,
  placeOf: (file: string, item: Item) => string | undefined = stage.placeOf,
): Record<string, string> {
  const files = new ItemFiles(stage.site);
  const copies = stage.inventory.items.flatMap((item) => {
    const { source, kind } = item;
    // The client reads the managed files where they are.
    const place = source && source.scope !== 'managed' && PROSE.test(source.file) && placeOf(source.file, item);
    const read = place ? files.read(source.file) : undefined;
    const text = read && read.text !== null ? harmlessText(read, read.text, kind) : undefined;
    return text === undefined ? [] : [[place, text]];
  });
  return Object.fromEntries(copies);
}

/** Those of these variables that move a client's folder, pointed at its copy. */
export const movedFolders = ({ site, placeOf }: Stage, ...names: string[]): Record<string, string> =>
  Object.fromEntries(
    names.flatMap((name) => {
      const folder = site.environment.variables[name];
      return folder ? [[name, placeOf(site.paths.resolve(site.project, folder))]] : [];
    }),
  );
