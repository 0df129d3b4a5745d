// `tare hook run`, which a client starts with each session, and `tare hook refresh`, which that leaves behind.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isatty } from 'node:tty';
import type { Environment } from '../../base/environment.ts';
import { parsed } from '../../base/json.ts';
import { invocationOf } from '../../clients/kit/config/invocation.ts';
import { unlessUnreadable } from '../../clients/kit/history/opening.ts';
import { Engine } from '../../engine/read/engine.ts';
import { projectFolder, type Target } from '../../engine/read/target.ts';
import { guardSession, readForGuard } from '../../features/budget/guard.ts';
import { openRowlessContext } from '../common/context.ts';
import type { Options } from '../common/options.ts';
import { EXIT } from '../common/output.ts';

const DEADLINE_MS = 10_000;
/** The client is starting the same servers just then, and comes first. */
const REFRESH_AFTER_MS = 5000;

const inputOfHook = (): unknown => (isatty(0) ? undefined : unlessUnreadable(() => parsed(fs.readFileSync(0, 'utf8'))));

/** In ASCII, since a Windows shell may pass it through another code page. */
const replyWith = (systemMessage: string): string =>
  JSON.stringify({ systemMessage }).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

async function leaveRefresh(environment: Environment, { client, project }: Target, servers: string[]): Promise<void> {
  const { spawn } = await import('node:child_process');
  const { installationOf, lastingWords } = await import('../../base/runtime/installation.ts');
  const [program, ...start] = lastingWords(installationOf(environment), 'cli.cjs');
  const words = [...start, 'hook', 'refresh', '--client', client.id, '--', ...servers];
  const options = { cwd: project, env: environment.variables, detached: true, windowsHide: true };
  // It holds none of the hook's pipes, for which the client would wait.
  spawn(program, words, { ...options, stdio: 'ignore' })
    .on('error', () => {})
    .unref();
}

/** Whatever goes wrong, it says nothing and succeeds: `tare check` is the place for errors. */
export async function runHook(environment: Environment, options: Options & { refresh?: boolean }): Promise<number> {
  setTimeout(() => process.exit(EXIT.done), DEADLINE_MS).unref();
  try {
    const [engine, { client = '', refresh = false }] = [new Engine(environment), options];
    const open = await readForGuard(engine, { client, project: projectFolder(environment, options.project) });
    const place = open?.setup.guard;
    // What nobody would see is kept for the next session in which somebody does.
    if (!open || !place || place.showsLine?.(inputOfHook) === false) return EXIT.done;
    // A session of `tare run` has a request of its own, of which the project's figures would be untrue.
    if (invocationOf(client, environment, open.site.files) !== undefined) return EXIT.done;
    const { line, due } = await guardSession(engine, open, refresh);
    // Each client shows a `systemMessage` to the person alone. Plain output would go to the model.
    if (line) fs.writeSync(1, `${replyWith(line)}\n`);
    if (due.length > 0) await leaveRefresh(environment, open.target, due);
  } catch {
    // See above.
  }
  return EXIT.done;
}

export async function refreshFigures(environment: Environment, options: Options, servers: string[]): Promise<number> {
  await sleep(REFRESH_AFTER_MS);
  // A dry run, so that the hook's client does not become the one that the person last named.
  const { engine, target } = await openRowlessContext(environment, { ...options, dryRun: true });
  const reading = await engine.read(target);
  const started = reading.setup.servers.filter(({ name, starts }) => starts && servers.includes(name));
  await engine.connect(reading, { servers: started.map(({ name }) => name) });
  return EXIT.done;
}
