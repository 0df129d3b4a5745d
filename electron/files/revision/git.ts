// Asks git for what it has stored. These commands write nothing, and run no filter, hook, monitor or transport.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { messageOf, systemCodeOf, TareError } from '../../base/errors.ts';
import { findProgram, guardedVariables, type Machine } from '../../base/processes/programs.ts';
import { MAX_BYTES } from '../config-files.ts';

const DEADLINE_SECONDS = 60;
/** In a hook of git's, these may stand for another repository than the project's. */
const PLACES = /^GIT_(?:DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|PREFIX)$/i;
/** A partial clone would fetch what it lacks. A git that does not know the first is stopped by the second. */
const OFFLINE = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };
const ONLY_READS = ['--no-optional-locks', '-c', 'core.fsmonitor='];

interface Answer {
  output: Buffer;
  /** Null where it went well. */
  complaint: string | null;
}

export class Git {
  private readonly program: string;
  private readonly variables: NodeJS.ProcessEnv;

  /** `root` is the top of a checkout. */
  constructor(
    readonly root: string,
    machine: Machine,
  ) {
    const program = findProgram('git', machine);
    if (!program)
      throw new TareError('usage', 'A revision is read with git, which is not on the PATH. Install it, and try again.');
    this.program = program;
    const kept = Object.entries(guardedVariables(machine)).filter(([name]) => !PLACES.test(name));
    this.variables = { ...Object.fromEntries(kept), ...OFFLINE, GIT_CEILING_DIRECTORIES: path.dirname(root) };
  }

  /** The id of the commit that `revision` names. */
  commitOf(revision: string): string {
    if (/^$|^-|[\0\n]/.test(revision))
      throw new TareError('usage', `"${revision}" is not a revision. Give a branch, a tag or a commit, such as main.`);
    const { output, complaint } = this.ask(['rev-parse', '--verify', '--quiet', `${revision}^{commit}`]);
    const id = output.toString().trim();
    if (complaint === null && /^[0-9a-f]+$/.test(id)) return id;
    const isShallow = this.read(['rev-parse', '--is-shallow-repository']).toString().trim() === 'true';
    throw new TareError(
      'usage',
      isShallow
        ? `This clone is shallow, and has no commit "${revision}". Fetch it, as with: git fetch --unshallow. In GitHub Actions, give actions/checkout a fetch-depth: 2 for a pull request's base, or 0 for any revision.`
        : `${this.root} has no commit "${revision}". Check the name with git branch --all, or fetch it with git fetch.`,
    );
  }

  /** The names of branches and tags. */
  refs(): string[] {
    const names = this.read(['for-each-ref', '--format=%(refname:short)', 'refs/heads', 'refs/remotes', 'refs/tags']);
    return ['HEAD', ...names.toString().split('\n').slice(0, -1)];
  }

  /** The contents of each, as they are stored. */
  blobs(ids: readonly string[]): Map<string, Buffer> {
    const { output, complaint } = this.ask(['cat-file', '--batch'], `${ids.join('\n')}\n`);
    const blobs = new Map<string, Buffer>();
    let at = 0;
    for (const id of ids) {
      const start = output.indexOf('\n', at) + 1;
      const [, type, size] = output.toString('latin1', at, start).split(' ');
      if (complaint !== null || type !== 'blob')
        throw new TareError(
          'usage',
          `${this.root} lacks files of that revision, as a partial clone does, and Tare fetches nothing. Get them with git fetch --refetch --no-filter, or clone without a filter.`,
        );
      blobs.set(id, output.subarray(start, start + Number(size)));
      at = start + Number(size) + 1;
    }
    return blobs;
  }

  /** For each of these paths, whether a checkout has other bytes than git stores, line ends aside. */
  filtered(names: readonly string[]): Map<string, boolean> {
    const args = ['check-attr', '-z', '--stdin', 'filter', 'working-tree-encoding'];
    const answer = this.read(args, names.join('\0')).toString();
    const set = [...answer.matchAll(/([^\0]*)\0[^\0]*\0([^\0]*)\0/g)].filter(
      ([, , value]) => value !== 'unspecified' && value !== 'unset',
    );
    return new Map([
      ...names.map((name) => [name, false] as const),
      ...set.map(([, name = '']) => [name, true] as const),
    ]);
  }

  read(args: readonly string[], input?: string): Buffer {
    const { output, complaint } = this.ask(args, input);
    if (complaint !== null) throw this.failure(complaint);
    return output;
  }

  private ask(args: readonly string[], input?: string): Answer {
    const { status, stdout, stderr, error } = spawnSync(this.program, [...ONLY_READS, ...args], {
      cwd: this.root,
      env: this.variables,
      input,
      maxBuffer: MAX_BYTES,
      timeout: DEADLINE_SECONDS * 1000,
      killSignal: 'SIGKILL',
      windowsHide: true,
    });
    const code = systemCodeOf(error);
    if (code === 'ETIMEDOUT') throw this.failure(`it did not finish within ${DEADLINE_SECONDS} s`);
    if (code === 'ENOBUFS') throw this.failure('its answer is larger than 256 MB, the most that Tare reads');
    // A git that gives up stops reading, and its own words say more.
    if (error && code !== 'EPIPE') throw this.failure(messageOf(error));
    const said = stderr.toString().split('\n', 1)[0] || `it ended with status ${status}`;
    return { output: stdout, complaint: status === 0 ? null : said };
  }

  private failure(cause: string): TareError {
    return new TareError(
      'usage',
      `git cannot read ${this.root} (${cause}). See what git status says there, and mend that.`,
    );
  }
}
