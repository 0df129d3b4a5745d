import { constants } from 'node:os';
import { currentEnvironment } from './base/environment.ts';
import { TareError } from './base/errors.ts';
import { cacheCompiledCode } from './base/runtime/compile-cache.ts';

// Left alone, a signal would end Node without the 'exit' event, on which the servers are stopped.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => setImmediate(() => process.exit(128 + constants.signals[signal])));
}

/** `EXIT.usage`, which is wanted even where its module cannot be loaded. */
const FAILED = 2;
let hasFailed = false;

/** Left alone, Node would print a stack and exit with 1, which means "over budget". */
async function fail(error: unknown): Promise<void> {
  // Telling of one failure can cause the next, as when stderr is on the disk that is full.
  if (hasFailed) return;
  hasFailed = true;
  try {
    const { flushOutput, reportFailure } = await import('./cli/common/output.ts');
    reportFailure(error, !isGateway && args.includes('--json'));
    // The gateway's client may have stopped reading.
    if (!isGateway) await flushOutput();
  } finally {
    process.exit(FAILED);
  }
}
process.on('uncaughtException', fail);

async function runCommand(args: string[]): Promise<void> {
  const environment = currentEnvironment();
  cacheCompiledCode(environment.dataDir);
  const { runCommandLine } = await import('./cli/program.ts');
  // With nothing left to wait for, as when a question's input has ended, Node would exit with 0.
  const unfinished = (): Promise<void> =>
    fail(new TareError('usage', 'Tare stopped before it was done, since no answer came. Run the command again.'));
  process.once('beforeExit', unfinished);
  process.exitCode = await runCommandLine(args, environment);
  process.off('beforeExit', unfinished);
}

async function runServe(args: string[]): Promise<void> {
  const { serve } = await import('./gateway/serve.ts');
  const status = await serve(args, currentEnvironment());
  // The client may still hold its input open.
  process.exit(status);
}

const args = process.argv.slice(2);
// A client waits for the gateway at every start, so it loads neither the command line nor the engine.
const isGateway = args[0] === 'serve' && !['--help', '-h'].includes(args[1] ?? '');
(isGateway ? runServe(args.slice(1)) : runCommand(args)).catch(fail);
