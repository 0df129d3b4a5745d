import { constants } from 'node:os';
import { runCommandLine } from './commands/program.ts';
import { currentEnvironment } from './environment.ts';
import { systemCodeOf } from './errors.ts';

// Left alone, a signal would end Node without the 'exit' event, on which the servers are stopped.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => setImmediate(() => process.exit(128 + constants.signals[signal])));
}
// The reader has seen enough, as in `tare list | head`.
process.stdout.on('error', (error) => {
  if (systemCodeOf(error) !== 'EPIPE') throw error;
});

void runCommandLine(process.argv.slice(2), currentEnvironment()).then((status) => {
  process.exitCode = status;
});
