import fs from 'node:fs';
import path from 'node:path';
import { once } from '../../shared/base/once.ts';
import { memoized } from '../base/collections.ts';
import { messageOf, systemCodeOf } from '../base/errors.ts';
import { followLinks } from '../base/follow-links.ts';
import { isObject, MAX_DEPTH } from '../base/json.ts';
import type { Contents } from './edits/edits.ts';
import { type Decoded, readText } from './encoding.ts';
import { LARGE, lazyValueOf, outlineOf, TOO_DEEP } from './jsonc/outline.ts';
import { type Parsed, parseJsonc } from './jsonc/parse.ts';
import { endOfGap, scanValue } from './jsonc/scan.ts';
import { isToml, parseToml } from './toml/parse.ts';

export const MAX_BYTES = 256 * 1024 * 1024;
const MAX_LINKS = 40;

export interface TextFile extends Contents, Omit<Decoded, 'text'> {
  /** Changes whenever the file does. */
  signature: string;
  /** Why a file that is there cannot be read. */
  unreadable: string | null;
}

export interface ConfigFile extends TextFile, Parsed {
  path: string;
  exists: boolean;
}

export const NOT_A_FILE = 'it is not a file';
export const ABSENT = 'absent';
export const NO_FILE: TextFile = {
  text: null,
  encoding: 'utf8',
  hasStrayBytes: false,
  signature: ABSENT,
  unreadable: null,
};

function statOf(file: string): fs.BigIntStats | undefined {
  try {
    return fs.statSync(file, { bigint: true, throwIfNoEntry: false });
  } catch (error) {
    if (systemCodeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export function signatureOf(file: string): string {
  try {
    const stats = statOf(file);
    return stats ? [stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join(':') : ABSENT;
  } catch (error) {
    return messageOf(error);
  }
}

/** Follows every link, also to a file that is not there yet. `realFolderOf` may know its folder already. */
export function realPathOf(file: string, hops = 0, realFolderOf?: (folder: string) => string): string {
  let isLink = false;
  try {
    // Most places that a client reads are empty, and asking is far quicker than a thrown error.
    const stats = fs.lstatSync(file, { throwIfNoEntry: false });
    isLink = stats?.isSymbolicLink() ?? false;
    if (stats) return followLinks(file);
  } catch {
    // A link that leads nowhere, or a folder that is closed to this user.
  }
  const parent = path.dirname(file);
  if (parent === file || hops > MAX_LINKS) return file;
  const folder = realFolderOf?.(parent) ?? realPathOf(parent, hops);
  const target = isLink ? linkTargetOf(file) : undefined;
  return target === undefined
    ? path.join(folder, path.basename(file))
    : realPathOf(path.resolve(folder, target), hops + 1);
}

function linkTargetOf(file: string): string | undefined {
  try {
    return fs.readlinkSync(file);
  } catch {
    return undefined;
  }
}

function loadText(file: string, signature: string): TextFile {
  const missing: TextFile = { ...NO_FILE, signature };
  try {
    const stats = statOf(file);
    if (!stats) return missing;
    if (!stats.isFile()) return { ...missing, unreadable: NOT_A_FILE };
    if (stats.size > MAX_BYTES) return { ...missing, unreadable: 'it is larger than 256 MB, the most that Tare reads' };
    const decoded = readText(file);
    return { ...missing, ...decoded, outline: decoded.text.length >= LARGE ? outlineOf(decoded.text) : undefined };
  } catch (error) {
    return { ...missing, unreadable: `it cannot be read (${systemCodeOf(error) ?? messageOf(error)})` };
  }
}

function parseConfig(file: string, { text, outline, unreadable }: TextFile): Parsed {
  const failure = (cause: string): Parsed => ({ value: undefined, error: { cause }, relaxed: null });
  if (unreadable) return failure(unreadable);
  if (text === null) return { value: undefined, error: null, relaxed: null };
  if (isToml(file)) return parseToml(text);
  if (outline) return { value: lazyValueOf(outline.root), error: null, relaxed: null };
  if (scanValue(text, endOfGap(text, 0)).depth > MAX_DEPTH) {
    return failure(TOO_DEEP);
  }
  const parsed = parseJsonc(text);
  if (parsed.value === undefined || isObject(parsed.value)) return parsed;
  return { value: undefined, error: { cause: 'it has to hold one object', line: 1, column: 1 }, relaxed: null };
}

export type FolderEntry = Pick<fs.Dirent, 'name' | 'isFile' | 'isDirectory'>;

/** Where files come from: this machine, or a revision of a repository on it. */
export interface Disk {
  realPathOf(file: string, realFolderOf?: (folder: string) => string): string;
  /** Its second field is the size. */
  signatureOf(file: string): string;
  loadText(realPath: string, signature: string): TextFile;
  /** Throws as `readdir` does. */
  entriesIn(folder: string): FolderEntry[];
}

export const REAL_DISK: Disk = {
  realPathOf: (file, realFolderOf) => realPathOf(file, 0, realFolderOf),
  signatureOf,
  loadText,
  entriesIn: (folder) => fs.readdirSync(folder, { withFileTypes: true }),
};

interface Cached {
  file: TextFile;
  parsed?: Parsed;
}

/** A text to be read in a file's place. */
export type Overlaid = Contents & { realPath: string };

/** One plan is read for several projects and teammates, and its files are parsed once for all of them. */
const laidOver = once(({ text, outline }: Overlaid) =>
  once((beneath: TextFile): Cached => ({ file: { ...beneath, text, outline } })),
);

/** The disk as a client's reader sees it. A file is parsed again only once it has changed. */
export class ConfigFiles {
  /** Each path that was asked about, with its signature then: what to watch, and what a plan rests on. */
  readonly seen = new Map<string, string>();
  /** Folders that are there, and could not be listed. */
  readonly unlisted = new Set<string>();
  private readonly plainFiles = new Set<string>();
  private readonly cache: Map<string, Cached>;
  readonly realPathOf = memoized((file: string): string => this.disk.realPathOf(file, this.realPathOf));

  constructor(
    cache = new Map<string, Cached>(),
    private readonly overlay: ReadonlyMap<string, Cached> = new Map(),
    private readonly isVisible: (file: string) => boolean = () => true,
    private readonly settled: readonly Overlaid[] = [],
    readonly disk: Disk = REAL_DISK,
  ) {
    this.cache = cache;
  }

  /** Another look at the disk, with planned files laid over it. What is not visible is taken to be missing. */
  again(planned: readonly Overlaid[] = [], isVisible?: (file: string) => boolean): ConfigFiles {
    const settled = this.settled.filter(({ realPath }) => isVisible?.(realPath) ?? true);
    const overlay = [...settled, ...planned].map((overlaid) => {
      const { realPath } = overlaid;
      const beneath = isVisible?.(realPath) === false ? NO_FILE : this.text(realPath);
      return [realPath, laidOver(overlaid)(beneath)] as const;
    });
    return new ConfigFiles(this.cache, new Map(overlay), isVisible, settled, this.disk);
  }

  /** As if these were written already: they also lie beneath whatever is planned on top. */
  settledWith(planned: readonly Overlaid[]): ConfigFiles {
    return new ConfigFiles(this.cache, new Map(), undefined, planned, this.disk).again();
  }

  /** A look at another disk. A file that is the same there is not parsed again. */
  on(disk: Disk): ConfigFiles {
    return new ConfigFiles(new Map(this.cache), undefined, undefined, undefined, disk);
  }

  text(file: string): TextFile {
    return this.entry(file).file;
  }

  /** JSON with comments, or TOML by the file's name, as a JSON value. */
  json(file: string): ConfigFile {
    const entry = this.entry(file);
    entry.parsed ??= parseConfig(file, entry.file);
    return { path: file, exists: entry.file.text !== null || !!entry.file.unreadable, ...entry.file, ...entry.parsed };
  }

  /** Whether a file or folder is there. It is not watched. */
  exists(file: string): boolean {
    const planned = this.overlay.size > 0 ? this.overlay.get(this.realPathOf(file)) : undefined;
    if (planned) return planned.file.text !== null;
    return this.plannedIn(file).made.length > 0 || (this.isVisible(file) && this.disk.signatureOf(file) !== ABSENT);
  }

  list(folder: string): string[] {
    const { made, deleted } = this.plannedIn(folder);
    const kept = this.namesOnDisk(folder).filter((name) => !deleted.includes(name));
    return [...new Set([...kept, ...made])].sort();
  }

  /** Whether `list` has shown it to be a file, and neither a folder nor a link. */
  isPlainFile(file: string): boolean {
    return this.plainFiles.has(file);
  }

  /** In bytes, without reading it. 0 for one that is not there. */
  sizeOf(file: string): number {
    return this.isVisible(file) ? Number(this.signatureOnce(file).split(':')[1]) || 0 : 0;
  }

  /** The configs that this look has read. */
  parsedFiles(): ConfigFile[] {
    return [...this.seen.keys()]
      .filter((file) => this.cache.get(this.realPathOf(file))?.parsed)
      .map((file) => this.json(file));
  }

  /** Whether one of them looks half written: empty or unparsable, and changed within the last second. */
  caughtMidWrite(): boolean {
    return this.parsedFiles()
      .filter(({ error, text }) => error?.line !== undefined || text === '')
      .some(({ path: file }) => Math.abs(Date.now() - Number(statOf(file)?.mtimeMs ?? 0)) < 1000);
  }

  changedSinceRead(): boolean {
    return [...this.seen].some(([file, signature]) => this.disk.signatureOf(file) !== signature);
  }

  private namesOnDisk(folder: string): string[] {
    if (!this.isVisible(folder)) return [];
    this.seen.set(folder, this.disk.signatureOf(folder));
    try {
      const entries = this.disk.entriesIn(folder);
      for (const entry of entries) if (entry.isFile()) this.plainFiles.add(path.join(folder, entry.name));
      return entries.map(({ name }) => name);
    } catch (error) {
      if (!['ENOENT', 'ENOTDIR'].includes(systemCodeOf(error) ?? '')) this.unlisted.add(folder);
      return [];
    }
  }

  /** The names that planned files put in a folder, their own or that of a folder above them, and those they take out. */
  private plannedIn(folder: string): { made: string[]; deleted: string[] } {
    const [made, deleted]: [string[], string[]] = [[], []];
    for (const [realPath, { file }] of this.overlay) {
      const inside = path.join(this.realPathOf(folder), path.sep);
      if (!realPath.startsWith(inside)) continue;
      const [name = '', ...below] = realPath.slice(inside.length).split(path.sep);
      if (file.text !== null) made.push(name);
      else if (below.length === 0) deleted.push(name);
    }
    return { made, deleted };
  }

  /** One look at the disk stays consistent: a file that it has read is not read a second time. */
  private signatureOnce(file: string): string {
    const signature = this.seen.get(file) ?? this.disk.signatureOf(this.realPathOf(file));
    this.seen.set(file, signature);
    return signature;
  }

  private entry(file: string): Cached {
    const real = this.realPathOf(file);
    if (!this.isVisible(file)) return this.overlay.get(real) ?? { file: NO_FILE };
    const signature = this.signatureOnce(file);
    const known = this.overlay.get(real) ?? this.cache.get(real);
    if (known && (this.overlay.has(real) || known.file.signature === signature)) return known;
    const loaded = { file: this.disk.loadText(real, signature) };
    this.cache.set(real, loaded);
    return loaded;
  }
}
