import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { type Environment, environmentOf } from '../../electron/base/environment.ts';
import { systemCodeOf } from '../../electron/base/errors.ts';
import { makeHome, makeRoot, refuseRealHome } from './own-home.ts';
import { nodeArgumentsOf, REPOSITORY } from './prebuilt.ts';

export { REPOSITORY };
export const CLI = path.join(REPOSITORY, 'dist', 'cli.cjs');

const referenceServer = (name: 'filesystem' | 'memory' | 'everything', ...args: string[]): [string, ...string[]] => [
  process.execPath,
  ...nodeArgumentsOf(`server-${name}`),
  ...args,
];

export const REFERENCE_SERVERS = {
  filesystem: referenceServer('filesystem', '.'),
  memory: referenceServer('memory'),
  everything: referenceServer('everything'),
};

/** A server's command line, as most clients' configs hold it. */
export const entryOf = ([command, ...args]: string[]) => ({ command, args });

/** The source of a program that hands its input and output to Node with these arguments. */
export const runningNode = (args: readonly string[]): string =>
  `require('child_process').spawnSync(process.execPath, ${JSON.stringify(args)}, { stdio: 'inherit' });`;

export interface Scratch {
  root: string;
  home: string;
  /** An empty git repository. */
  project: string;
  system: string;
  /** All the variables that Tare or a client gets. */
  env: Record<string, string>;
  environment: Environment;
  /** Paths are absolute or relative to `root`. An object is written as JSON. Returns the absolute path. */
  write(file: string, contents: string | Uint8Array | object): string;
  /** Writes a program, in CommonJS, that this system starts by the name of `file`. Returns its absolute path. */
  program(file: string, source: string): string;
  /** Null if there is no such file. */
  read(file: string): string | null;
  /** Every file and folder outside Tare's own data, with its bytes. Take it once Tare has finished writing. */
  snapshot(): Record<string, string>;
  remove(): void;
}

/** What `git init` writes. The property tests make thousands, and starting git took longer than the rest of a scratch. */
function initRepository(project: string): void {
  const git = path.join(project, '.git');
  for (const folder of ['objects', 'refs']) fs.mkdirSync(path.join(git, folder), { recursive: true });
  fs.writeFileSync(path.join(git, 'HEAD'), 'ref: refs/heads/master\n');
  fs.writeFileSync(path.join(git, 'config'), '[core]\n\trepositoryformatversion = 0\n\tbare = false\n');
}

export function makeScratch(): Scratch {
  const root = makeRoot('tare-');
  const [home, project, system] = [path.join(root, 'home'), path.join(root, 'project'), path.join(root, 'system')];
  for (const folder of [project, system]) fs.mkdirSync(folder);
  const env = {
    ...makeHome(home),
    TARE_SYSTEM_DIR: system,
    TARE_HOME: path.join(root, 'tare'),
  };
  initRepository(project);

  const scratch: Scratch = {
    root,
    home,
    project,
    system,
    env,
    environment: environmentOf({ home, cwd: project, variables: env, platform: process.platform }),
    write(file, contents) {
      const target = path.resolve(root, file);
      const raw = typeof contents === 'string' || contents instanceof Uint8Array;
      fs.mkdirSync(path.dirname(target), { recursive: true });
      fs.writeFileSync(target, raw ? contents : `${JSON.stringify(contents, null, 2)}\n`);
      // Tare waits for a broken file to be finished while it is less than a second old.
      fs.utimesSync(target, new Date(), new Date(Date.now() - 5000));
      return target;
    },
    program(file, source) {
      if (process.platform === 'win32') {
        scratch.write(`${file}.cjs`, source);
        return scratch.write(`${file}.cmd`, `@node "%~dp0${path.basename(file)}.cjs" %*\r\n`);
      }
      const written = scratch.write(file, `#!/usr/bin/env node\n${source}\n`);
      fs.chmodSync(written, 0o755);
      return written;
    },
    read(file) {
      // It does not look first, since a test may be waiting for the file to go.
      try {
        return fs.readFileSync(path.resolve(root, file), 'utf8');
      } catch (error) {
        if (['ENOENT', 'ENOTDIR'].includes(systemCodeOf(error) ?? '')) return null;
        throw error;
      }
    },
    snapshot() {
      const below = (top: string): string[] =>
        fs.statSync(path.join(root, top), { throwIfNoEntry: false })?.isDirectory()
          ? fs.readdirSync(path.join(root, top), { recursive: true, encoding: 'utf8' })
          : [];
      // Tare's own data is not even walked: folders come and go there while a window is open.
      const tops = fs.readdirSync(root).filter((top) => top !== 'tare');
      const names = tops.flatMap((top) => [top, ...below(top).map((name) => path.join(top, name))]).sort();
      const describe = (file: string): string => {
        const stats = fs.lstatSync(file);
        if (stats.isSymbolicLink()) return `link to ${fs.readlinkSync(file)}`;
        // A client that was stopped may leave its socket.
        if (stats.isSocket()) return 'socket';
        return stats.isDirectory() ? 'folder' : fs.readFileSync(file, 'latin1');
      };
      return Object.fromEntries(names.map((name) => [name.replaceAll(path.sep, '/'), describe(path.join(root, name))]));
    },
    remove: () => fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 }),
  };
  return scratch;
}

export interface Run {
  status: number;
  stdout: string;
  stderr: string;
}

/** Runs the built command line in the scratch project. */
export function tare(scratch: Scratch, args: string[], env: Record<string, string> = {}): Promise<Run> {
  const options = { cwd: scratch.project, env: { ...scratch.env, ...env }, maxBuffer: 2 ** 28 };
  refuseRealHome(options.env);
  return new Promise((resolve) => {
    execFile(process.execPath, [CLI, ...args], options, (error, stdout, stderr) => {
      resolve({ status: error ? Number(error.code ?? -1) : 0, stdout, stderr });
    }).stdin?.end();
  });
}

/** The variables with which the command line takes it to be `date`. */
export const clockAt = (date: Date): Record<string, string> => ({
  NODE_OPTIONS: `--require ${JSON.stringify(path.join(REPOSITORY, 'e2e/support/clock.cjs'))}`,
  CLOCK_AT: date.toISOString(),
});

/** Runs a shell script in the scratch project, in which "$@" is the command line with `args`. */
export function inShell(scratch: Scratch, script: string, args: string[], wrapper: string[] = []): Promise<Run> {
  const [program = 'sh', ...words] = [...wrapper, 'sh', '-c', script, 'sh', process.execPath, CLI, ...args];
  refuseRealHome(scratch.env);
  return new Promise((resolve) => {
    execFile(program, words, { cwd: scratch.project, env: scratch.env }, (error, stdout, stderr) => {
      resolve({ status: error ? Number(error.code ?? -1) : 0, stdout, stderr });
    });
  });
}
