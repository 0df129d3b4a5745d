// The disk as it would be with one commit checked out, at the same paths. What git does not track stays as it is.
import fs from 'node:fs';
import path from 'node:path';
import { memoized } from '../../base/collections.ts';
import { ABSENT, type Disk, type FolderEntry, NO_FILE, NOT_A_FILE, REAL_DISK, type TextFile } from '../config-files.ts';
import { decode } from '../encoding.ts';
import { CommittedContents, type Contents } from './contents.ts';
import type { Git } from './git.ts';
import { type Stored, Tracked } from './tracked.ts';

const FILTERED = 'git stores it through a filter, which Tare does not run';
const MOVED = 'it is a submodule, which was at another commit';

interface Node {
  kind: 'file' | 'folder' | 'link' | 'absent';
  /** The work tree's own is taken, as git has no say in it. */
  isUntracked?: true;
  stored?: Stored;
}

const NOTHING: Node = { kind: 'absent' };

export class Revision implements Disk {
  /** By path: why something that was asked for could not be read as it was. */
  readonly unread = new Map<string, string>();
  private readonly tracked: Tracked;
  private readonly contents: CommittedContents;
  private readonly realPaths = new Map<string, string>();
  /** These take a place: a path with no link above its last step. */
  private readonly nodeAt = memoized((place: string) => this.findNode(place));
  private readonly contentsAt = memoized((place: string) => this.findContents(place));
  /** False where the work tree now has a link on the way, which leads to some other folder's files. */
  private readonly isRealFolder = memoized((folder: string) => REAL_DISK.realPathOf(folder) === folder);

  constructor(
    private readonly git: Git,
    readonly commit: string,
  ) {
    this.tracked = new Tracked(git, commit);
    this.contents = new CommittedContents(git, this.tracked);
  }

  realPathOf(file: string): string {
    const known = this.realPaths.get(file);
    if (known !== undefined || path.dirname(file) === file) return known ?? file;
    // Links that lead in a circle end here.
    this.realPaths.set(file, file);
    const real = this.followed(path.join(this.realPathOf(path.dirname(file)), path.basename(file)));
    this.realPaths.set(file, real);
    return real;
  }

  signatureOf(file: string): string {
    const real = this.realPathOf(file);
    const { kind, isUntracked, stored } = this.nodeAt(real);
    if (kind === 'absent' || kind === 'link' || (kind === 'file' && file.endsWith(path.sep))) return ABSENT;
    if (!isUntracked && kind === 'folder') return this.commit;
    const contents = this.contentsAt(real);
    return contents === 'same' ? REAL_DISK.signatureOf(real) : `${stored?.id}:${contents.length}`;
  }

  loadText(realPath: string, signature: string): TextFile {
    const missing: TextFile = { ...NO_FILE, signature };
    if (signature === ABSENT) return missing;
    if (this.nodeAt(realPath).kind === 'folder') return { ...missing, unreadable: NOT_A_FILE };
    const contents = this.contentsAt(realPath);
    if (contents === 'same') return REAL_DISK.loadText(realPath, signature);
    if (contents !== 'filtered') return { ...missing, ...decode(contents) };
    this.unread.set(realPath, FILTERED);
    return { ...missing, unreadable: FILTERED };
  }

  entriesIn(folder: string): FolderEntry[] {
    const real = this.realPathOf(folder);
    if (this.nodeAt(real).kind !== 'folder') return [];
    this.noteIfMoved(real);
    if (this.nodeAt(real).isUntracked) return REAL_DISK.entriesIn(real);
    return this.namesIn(real).flatMap((name) => {
      const { kind } = this.nodeAt(path.join(real, name));
      return kind === 'absent' ? [] : [{ name, isFile: () => kind === 'file', isDirectory: () => kind === 'folder' }];
    });
  }

  /** Whether this is a file with other contents than the work tree's. */
  differsAt(file: string): boolean {
    const real = this.realPathOf(file);
    return (
      this.nodeAt(real).kind === 'file' && (real !== REAL_DISK.realPathOf(file) || this.contentsAt(real) !== 'same')
    );
  }

  /** Whether it lies in the checkout, and neither git nor a submodule has it. */
  isUntracked(file: string): boolean {
    const steps = this.nameOf(REAL_DISK.realPathOf(file))?.split('/') ?? [];
    const names = steps.map((_, depth) => steps.slice(0, depth + 1).join('/'));
    return names.length > 0 && !names.some((name) => this.tracked.staged(name) ?? this.tracked.committed(name));
  }

  /** As git names it. Null outside the checkout. */
  private nameOf(place: string): string | null {
    const { root } = this.git;
    if (place === root) return '';
    const inside = path.join(root, path.sep);
    return place.startsWith(inside) ? place.slice(inside.length).replaceAll(path.sep, '/') : null;
  }

  private followed(place: string): string {
    const { kind, isUntracked, stored } = this.nodeAt(place);
    // A disk that ignores case may spell it otherwise, and git would know it by that name.
    if (kind !== 'link') return isUntracked ? REAL_DISK.realPathOf(place) : place;
    const target = stored ? this.contents.blobOf(stored.id).toString() : fs.readlinkSync(place);
    return this.realPathOf(path.resolve(path.dirname(place), target));
  }

  private inWorkTree(place: string): Node {
    try {
      const stats = this.isRealFolder(path.dirname(place)) && fs.lstatSync(place, { throwIfNoEntry: false });
      if (!stats) return NOTHING;
      return { kind: stats.isSymbolicLink() ? 'link' : stats.isDirectory() ? 'folder' : 'file', isUntracked: true };
    } catch {
      return NOTHING;
    }
  }

  private findNode(place: string): Node {
    const name = this.nameOf(place);
    if (name === null) return this.inWorkTree(place);
    if (name === '') return { kind: 'folder' };
    const [staged, stored] = [this.tracked.staged(name), this.tracked.committed(name)];
    if (staged?.isSkipped) return this.inWorkTree(place);
    if (stored?.kind === 'submodule') return { kind: 'folder', isUntracked: true, stored };
    if (stored) return this.committedNode(name, place, stored);
    if (this.tracked.namesIn(name).length > 0)
      return this.namesIn(place).some((own) => this.nodeAt(path.join(place, own)).kind !== 'absent')
        ? { kind: 'folder' }
        : NOTHING;
    return staged || !this.mayHoldUntracked(path.dirname(place)) ? NOTHING : this.inWorkTree(place);
  }

  private committedNode(name: string, place: string, stored: Stored): Node {
    if (stored.kind !== 'link') return { kind: 'file', stored };
    // Where links cannot be made, git checks one out as a file that holds its target.
    const isFlat = this.tracked.staged(name)?.kind === 'link' && this.inWorkTree(place).kind === 'file';
    return { kind: isFlat ? 'file' : 'link', stored };
  }

  /** Not so below a submodule that came later. */
  private mayHoldUntracked(folder: string): boolean {
    const name = this.nameOf(folder);
    if (!name) return true;
    this.noteIfMoved(folder);
    const isLater = this.tracked.staged(name) !== undefined && this.tracked.committed(name)?.kind !== 'submodule';
    return !isLater && this.mayHoldUntracked(path.dirname(folder));
  }

  /** One that is not checked out is empty on both sides. */
  private noteIfMoved(folder: string): void {
    const name = this.nameOf(folder) ?? '';
    if (this.tracked.changed.get(name)?.kind !== 'submodule') return;
    const isLeftOut = this.tracked.staged(name)?.kind === 'submodule' && !fs.existsSync(path.join(folder, '.git'));
    if (!isLeftOut) this.unread.set(folder, MOVED);
  }

  private namesIn(place: string): string[] {
    const present = this.inWorkTree(place).kind === 'folder' ? fs.readdirSync(place) : [];
    return [...new Set([...this.tracked.namesIn(this.nameOf(place) ?? ''), ...present])];
  }

  private findContents(place: string): Contents {
    const { isUntracked, stored } = this.nodeAt(place);
    if (isUntracked || !stored) return 'same';
    return this.contents.of(this.nameOf(place) ?? '', stored, this.isRealFolder(path.dirname(place)) ? place : null);
  }
}
