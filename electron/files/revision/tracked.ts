// Which paths git tracks, now and at one commit. Paths are git's: from the checkout's top, with slashes.
import type { Git } from './git.ts';

export interface Stored {
  kind: 'file' | 'link' | 'submodule';
  id: string;
}

export interface Staged extends Stored {
  /** Git leaves the work tree's copy alone, as outside a sparse checkout. */
  isSkipped: boolean;
}

const KINDS: Readonly<Record<string, Stored['kind']>> = { '120000': 'link', '160000': 'submodule' };
const NO_MODE = '000000';
const COMPARES_IDS = ['--cached', '--raw', '--no-abbrev', '--no-renames', '--ignore-submodules=none'];

const storedAs = (mode: string, id: string): Stored => ({ kind: KINDS[mode] ?? 'file', id });
const pathIn = (line: string): string => line.slice(line.indexOf('\t') + 1);
/** One character for each byte, so that texts sort as git sorts them. */
const asBytes = (text: string): string => Buffer.from(text).toString('latin1');
const asText = (bytes: string): string => Buffer.from(bytes, 'latin1').toString();

export class Tracked {
  /** Each path that differs between the commit and the index, as the commit has it. Null where it lacks it. */
  readonly changed = new Map<string, Stored | null>();
  /** By folder: the names in it that are changed, or have a change below them. */
  private readonly changedIn = new Map<string, Set<string>>();
  /** In order. Few are ever asked for, so they are searched and not parsed. */
  private readonly index: string[];

  constructor(git: Git, commit: string) {
    this.index = git.read(['ls-files', '-z', '--stage', '-t']).toString('latin1').split('\0').slice(0, -1);
    const differences = git.read(['diff-index', '-z', ...COMPARES_IDS, commit, '--']).toString();
    for (const [, mode = '', id = '', name = ''] of differences.matchAll(/:(\d+) \d+ (\w+) [^\0]*\0([^\0]*)\0/g)) {
      this.changed.set(name, mode === NO_MODE ? null : storedAs(mode, id));
      const steps = name.split('/');
      for (const [depth, step] of steps.entries()) {
        const folder = steps.slice(0, depth).join('/');
        this.changedIn.set(folder, (this.changedIn.get(folder) ?? new Set<string>()).add(step));
      }
    }
  }

  staged(name: string): Staged | undefined {
    const line = this.index[this.firstFrom(asBytes(name))];
    if (line === undefined || pathIn(line) !== asBytes(name)) return undefined;
    const [tag, mode = '', id = ''] = line.split(' ');
    return { ...storedAs(mode, id), isSkipped: tag === 'S' };
  }

  committed(name: string): Stored | undefined {
    return this.changed.has(name) ? (this.changed.get(name) ?? undefined) : this.staged(name);
  }

  /** The names in a folder, on either side. The top is the empty path. */
  namesIn(folder: string): string[] {
    const prefix = folder && `${asBytes(folder)}/`;
    const names = new Set(this.changedIn.get(folder));
    for (let at = this.firstFrom(prefix); at < this.index.length; ) {
      const path = pathIn(this.index[at] ?? '');
      if (!path.startsWith(prefix)) break;
      const [name = '', below] = path.slice(prefix.length).split('/', 2);
      names.add(asText(name));
      // "0" follows the slash, so this passes over all that is below.
      at = below === undefined ? at + 1 : this.firstFrom(`${prefix}${name}0`);
    }
    return [...names];
  }

  private firstFrom(path: string): number {
    let [low, high] = [0, this.index.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (pathIn(this.index[middle] ?? '') < path) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
