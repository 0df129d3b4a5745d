// The outline of the project's files that opens a session.
import { ABSENT, type FolderEntry } from '../../../files/config-files.ts';
import { checkoutOf } from '../../kit/config/folders.ts';
import { type IgnoreRule, ignoreRulesIn, ignoring } from '../../kit/items/ignore-rules.ts';
import type { Config } from '../config.ts';

const MOST_ENTRIES = 200;
const NEVER_OPENED = ['node_modules', '.git', 'dist', '__pycache__'];
const MORE = '...';

interface Node {
  label: string;
  children: Node[];
}

/** Not watched, since a file that comes or goes in the project must not outdate a review. */
function entriesIn({ site, locations }: Config, folder: string): { files: string[]; folders: string[] } {
  let entries: FolderEntry[] = [];
  try {
    entries = site.files.disk.entriesIn(folder);
  } catch {
    // Gemini CLI shows such a folder as empty.
  }
  const { basename, dirname } = site.paths;
  // A draft may create the project's settings, or delete them, and their folder with them.
  const [settings, holder] = [locations.projectSettings, dirname(locations.projectSettings)];
  const isThere = site.files.exists(settings);
  const planned = (entry: string): string[] => (dirname(entry) === folder && isThere ? [basename(entry)] : []);
  if (!isThere && site.files.disk.signatureOf(settings) !== ABSENT) {
    const gone = [settings, ...(site.files.list(holder).length === 0 ? [holder] : [])];
    entries = entries.filter(({ name }) => !gone.includes(site.paths.join(folder, name)));
  }
  const names = (kept: FolderEntry[], more: string[]): string[] =>
    [...new Set([...kept.map(({ name }) => name), ...more])].sort((a, b) => a.localeCompare(b));
  return {
    files: names(
      entries.filter((entry) => entry.isFile()),
      planned(settings),
    ),
    folders: names(
      entries.filter((entry) => entry.isDirectory()),
      planned(holder),
    ),
  };
}

const drawn = (nodes: Node[], indent: string): string[] =>
  nodes.flatMap(({ label, children }, index) => {
    const isLast = index === nodes.length - 1;
    return [`${indent}${isLast ? '└' : '├'}───${label}\n`, ...drawn(children, `${indent}${isLast ? ' ' : '│'}   `)];
  });

/** Breadth first, with a folder's files before its folders. */
export function folderTree(config: Config): { text: string; isCut: boolean } {
  const { site } = config;
  const { join, sep } = site.paths;
  const rulesIn = (base: string, ...path: string[]): IgnoreRule[] =>
    site.files.exists(join(base, ...path)) ? ignoreRulesIn(site, join(base, ...path), base) : [];
  const isCheckout = checkoutOf(site) !== null;
  const own = rulesIn(site.project, '.geminiignore');
  const top: Node[] = [];
  const queue = [
    { folder: site.project, nodes: top, above: isCheckout ? rulesIn(site.project, '.git', 'info', 'exclude') : [] },
  ];
  let [shown, isCut] = [0, false];
  for (const { folder, nodes, above } of queue) {
    if (shown >= MOST_ENTRIES) break;
    const rules = [...above, ...(isCheckout ? rulesIn(folder, '.gitignore') : [])];
    const isIgnored = (name: string, isFolder: boolean): boolean =>
      ignoring(site, [...rules, ...own], join(folder, name), isFolder) !== undefined;
    const { files, folders } = entriesIn(config, folder);
    for (const [names, isFolder] of [
      [files, false],
      [folders, true],
    ] as const) {
      for (const name of names) {
        if (shown >= MOST_ENTRIES) {
          nodes.push({ label: MORE, children: [] });
          isCut = true;
          break;
        }
        const isClosed = isIgnored(name, isFolder) || (isFolder && NEVER_OPENED.includes(name));
        if (isClosed && !isFolder) continue;
        const node: Node = { label: `${name}${isFolder ? sep : ''}${isClosed ? MORE : ''}`, children: [] };
        nodes.push(node);
        shown += 1;
        isCut ||= isClosed;
        if (isFolder && !isClosed) queue.push({ folder: join(folder, name), nodes: node.children, above: rules });
      }
    }
  }
  return { text: `${site.project}\n${site.project}${sep}\n${drawn(top, '').join('')}`, isCut };
}
