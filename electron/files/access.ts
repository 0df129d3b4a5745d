// Node can neither read nor set an access control list (ACL), so the system's own programs do that.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { systemCodeOf, TareError } from '../base/errors.ts';

/** Never from the PATH, where a project could put its own. The last is NixOS's. */
const COPIERS = ['/bin/cp', '/usr/bin/cp', '/run/current-system/sw/bin/cp'];
/** GNU's way takes extended attributes along too, and copies no bytes. Any other `cp` knows the second. */
const WAYS_TO_COPY = [['--attributes-only', '--preserve=mode,xattr'], ['-p']];

const refusal = (file: string, what: string): TareError =>
  new TareError(
    'refused',
    `${file} would lose its ${what}, which Tare cannot give to the file that replaces it. Nothing was written. Edit it by hand, or choose another scope.`,
  );

/** Null if it fails. */
function outputOf(program: string, args: string[], cwd?: string): string | null {
  const { status, stdout } = spawnSync(program, args, { cwd, encoding: 'latin1', windowsHide: true });
  return status === 0 ? stdout : null;
}

// biome-ignore lint/nursery/noJsRestrictedProperties: The files are on this very machine, whatever a test's `Environment` says.
const { platform, env } = process;

function windowsListOf(file: string): string | undefined {
  const icacls = path.join(env.SystemRoot ?? 'C:\\Windows', 'System32', 'icacls.exe');
  const name = path.basename(file);
  // The entries follow the name, and are indented by its length.
  return outputOf(icacls, [name], path.dirname(file))?.slice(name.length).replace(/\s+/g, ' ');
}

/** Whether `to` has the ACL of `from` afterwards. On Windows that takes one which is all inherited from the folder. */
function copyList(from: string, to: string): boolean {
  if (platform === 'win32') {
    const list = windowsListOf(from);
    return list !== undefined && list === windowsListOf(to);
  }
  const copier = COPIERS.find((file) => fs.existsSync(file));
  return copier !== undefined && WAYS_TO_COPY.some((flags) => outputOf(copier, [...flags, '--', from, to]) !== null);
}

/** Gives the new file `to` the owner, mode and ACL of `from`, or refuses. It may leave bytes in it. */
export function copyAccess(from: string, to: string): void {
  const [wanted, made] = [fs.statSync(from), fs.statSync(to)];
  try {
    if (made.uid !== wanted.uid || made.gid !== wanted.gid) fs.chownSync(to, wanted.uid, wanted.gid);
  } catch (error) {
    throw systemCodeOf(error) === 'EPERM' ? refusal(from, 'owner or group') : error;
  }
  if (!copyList(from, to)) throw refusal(from, 'access control list');
  fs.chmodSync(to, wanted.mode);
}
