import type { Environment } from '../base/environment.ts';
import { launchBehind } from '../slim/entry/behind.ts';
import { parseServe } from '../slim/entry/command.ts';
import { openLocal } from './local-link.ts';

/** `tare serve`. The server is started first, and all else is loaded while it starts. Gives the exit status. */
export async function serve(args: readonly string[], environment: Environment): Promise<number> {
  const command = parseServe(args);
  const launch = launchBehind(command, environment.variables, { env: {}, cwd: environment.cwd });
  const client = { pause: () => process.stdin.pause(), resume: () => process.stdin.resume() };
  const link =
    launch.transport === 'stdio'
      ? openLocal(launch, command, environment, client)
      : (await import('./remote/link.ts')).openRemote(launch, command, environment);
  return (await import('./run.ts')).runGateway(command, environment, link);
}
