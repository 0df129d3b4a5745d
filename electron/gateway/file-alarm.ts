import fs from 'node:fs';
import path from 'node:path';
import { memoized } from '../base/collections.ts';
import { systemCodeOf } from '../base/errors.ts';
import { type ConfigFiles, signatureOf } from '../files/config-files.ts';

/** The `statfs` types of ext, XFS, Btrfs, ZFS, F2FS, bcachefs, tmpfs and overlays: no other machine writes to them. */
const LOCAL_DISKS = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0xca451a4e, 0x01021994, 0x794c7630];
const MAX_LINKS = 40;

/**
 * Runs `work` once the alarm has heard of every change that was made before now. That takes one whole poll for events,
 * and the first immediate may run with none.
 */
export const afterFileEvents = (work: () => void): void => void setImmediate(setImmediate, work);

/**
 * Says whether the files that were read have changed, without a look at each. Linux queues a change's event before the
 * write returns. Elsewhere, and on a network's disk, events come late or never, so those files are still looked at.
 */
export class FileAlarm {
  private watchers: fs.FSWatcher[] = [];
  private unwatched: [file: string, signature: string][] = [];
  /** Undefined once it has rung. A look grows as it is asked about more files. */
  private setFor: { files: ConfigFiles; size: number } | undefined;

  constructor(private readonly platform: NodeJS.Platform) {}

  /** For a change to count at once, call it within `afterFileEvents`. */
  hasChanged(files: ConfigFiles): boolean {
    if (this.setFor?.files === files && this.setFor.size === files.seen.size) {
      return this.unwatched.some(([file, signature]) => signatureOf(file) !== signature);
    }
    this.set(files);
    if (!files.changedSinceRead()) return false;
    this.setFor = undefined;
    return true;
  }

  private set(files: ConfigFiles): void {
    const earlier = this.watchers;
    this.watchers = [];
    const watchOf = memoized((place: string) => this.watch(place));
    // A file also changes when a folder above it or a link on the way is replaced. Gives its real path, if it is there.
    const follow = (file: string, links: number): string | undefined => {
      if (path.dirname(file) === file) return file;
      const folder = links === 0 ? folderOf(path.dirname(file)) : follow(path.dirname(file), links);
      if (folder === undefined) return undefined;
      watchOf(folder).names.add(path.basename(file));
      const place = path.join(folder, path.basename(file));
      const stats = entryAt(place);
      if (!stats?.isSymbolicLink()) return stats && place;
      if (links === MAX_LINKS) throw new Error('Its links go round.');
      const target = fs.readlinkSync(place);
      // Not `path.resolve`, which would drop a link that `..` follows.
      return follow(path.isAbsolute(target) ? target : `${folder}/${target}`, links + 1);
    };
    const folderOf = memoized((folder: string) => follow(folder, 0));
    this.unwatched = [...files.seen].filter(([file]) => {
      if (this.platform !== 'linux' || !path.isAbsolute(file)) return true;
      try {
        const real = follow(file, 0);
        if (real !== undefined) watchOf(real).isWhole = true;
        return false;
      } catch {
        return true;
      }
    });
    for (const watcher of earlier) watcher.close();
    this.setFor = { files, size: files.seen.size };
  }

  /** Throws where events cannot be relied on, or the system has no more watches to give. */
  private watch(place: string): { names: Set<string>; isWhole: boolean } {
    if (!LOCAL_DISKS.includes(fs.statfsSync(place).type)) throw new Error('It is not on a local disk.');
    const concern = { names: new Set<string>(), isWhole: false };
    const ring = (): void => {
      this.setFor = undefined;
    };
    const watcher = fs.watch(place, { persistent: false }, (_event, name) => {
      if (concern.isWhole || name === null || concern.names.has(name)) ring();
    });
    this.watchers.push(watcher.on('error', ring));
    return concern;
  }
}

function entryAt(place: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(place, { throwIfNoEntry: false });
  } catch (error) {
    if (systemCodeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}
