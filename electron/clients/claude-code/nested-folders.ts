// Claude Code takes up the skills of a folder inside the project once it works on a file there.
import fs from 'node:fs';
import path from 'node:path';

const MOST_FOLDERS = 20_000;
/** A search through more folders than this is slow enough to be remembered for a while. */
const MANY = 500;
const REMEMBERED_MS = 300_000;

let last: { project: string; at: number; found: string[] | undefined } | undefined;

function entriesIn(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    // Nor can Claude Code work there.
    return [];
  }
}

/** The folders that a `.gitignore` names outright. Claude Code takes no skills from what git ignores. */
function ignoredIn(folder: string): string[] {
  try {
    const lines = fs.readFileSync(path.join(folder, '.gitignore'), 'utf8').split(/\r?\n/);
    const names = lines.flatMap((line) => /^\/?([\w.-]+)\/?$/.exec(line)?.[1] ?? []);
    return names.filter((name) => !lines.some((line) => line.startsWith('!') && line.includes(name)));
  } catch {
    return [];
  }
}

/** Each `.claude` in the project. Undefined where there are too many folders to look through. */
export function nestedFolders(project: string): string[] | undefined {
  if (last?.project === project && Date.now() - last.at < REMEMBERED_MS) return last.found;
  const [queue, found]: [string[], string[]] = [[project], []];
  for (const folder of queue) {
    if (queue.length > MOST_FOLDERS) break;
    const entries = entriesIn(folder);
    const ignored = entries.some(({ name }) => name === '.gitignore') ? ignoredIn(folder) : [];
    for (const entry of entries) {
      const { name } = entry;
      if (name === '.claude') found.push(path.join(folder, name));
      else if (entry.isDirectory() && name !== '.git' && name !== 'node_modules' && !ignored.includes(name))
        queue.push(path.join(folder, name));
    }
  }
  const result = queue.length > MOST_FOLDERS ? undefined : found;
  if (queue.length > MANY) last = { project, at: Date.now(), found: result };
  return result;
}
