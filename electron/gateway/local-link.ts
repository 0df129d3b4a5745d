import type { ChildProcess } from 'node:child_process';
import type { Environment } from '../base/environment.ts';
import { messageOf } from '../base/errors.ts';
import { stringMapOf } from '../base/json.ts';
import { superviseGroup } from '../base/processes/process-groups.ts';
import { startFailure, startServer } from '../mcp/channels/server-process.ts';
import type { StdioLaunch } from '../mcp/protocol/listing.ts';
import type { ServeCommand } from '../slim/entry/command.ts';
import { carriedIn, forServer } from '../slim/entry/variables.ts';
import { type Pausable, pacedWriter, readLines } from './messages/lines.ts';
import { deadLink, type Link } from './messages/link.ts';

/** After an exit, how long to wait for the last output. A grandchild can hold the pipes open for ever. */
const DRAIN_MS = 200;

function endingOf({ exitCode, signalCode }: ChildProcess): string {
  const ending = signalCode ? `was ended by ${signalCode}` : `exited with status ${exitCode}`;
  return `It ${signalCode || exitCode !== null ? ending : 'closed its output'}. Its log may say why. Reconnect to start it again.`;
}

/** The server's variables as they were without the gateway. What was carried counts as its entry's own. */
function asServers(launch: StdioLaunch, command: ServeCommand, own: Environment): [StdioLaunch, Environment] {
  const given = Object.entries(stringMapOf(own.variables));
  return [
    { ...launch, env: Object.fromEntries(carriedIn(command.env ?? [], given)) },
    { ...own, variables: Object.fromEntries(forServer(command, given)) },
  ];
}

/** Starts the server at once. `client` is held back while the server does not read. */
export function openLocal(behind: StdioLaunch, command: ServeCommand, own: Environment, client: Pausable): Link {
  const [launch, environment] = asServers(behind, command, own);
  let child: ChildProcess;
  try {
    child = startServer(launch, environment);
  } catch (error) {
    return deadLink(messageOf(error));
  }
  const end = superviseGroup(child, own);
  const gone = new Promise<string>((resolve) => {
    const soon = (): unknown => setTimeout(() => resolve(endingOf(child)), DRAIN_MS);
    child.on('error', (error) => resolve(startFailure(error, launch, environment).message));
    child.once('close', () => resolve(endingOf(child))).once('exit', soon);
    child.stdout?.once('end', soon);
  });
  const { stdin, stdout, stderr } = child;
  if (!stdin || !stdout) return deadLink('It could not be started, since too many files are open.');
  // A broken pipe means that the server has gone, and its exit says more.
  stdin.on('error', () => {});
  stderr?.on('data', (chunk: Buffer) => process.stderr.write(chunk));
  return {
    listen({ onLine, onGone }): void {
      readLines(stdout, onLine);
      void gone.then(onGone);
    },
    send: pacedWriter(stdin, client),
    pause: () => stdout.pause(),
    resume: () => stdout.resume(),
    end,
  };
}
