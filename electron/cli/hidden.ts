import { Argument, type Command } from 'commander';
import type { Environment } from '../base/environment.ts';
import { SHELLS } from './completion/scripts.ts';

/** Those that only programs start: Verify's run of the client, its stand-in for each server, and a shell's completion. */
export function addHiddenCommands(program: Command, environment: Environment): void {
  program
    .command('run-client <job>', { hidden: true })
    .action(async (job) => (await import('../features/verify/job.ts')).playJob(job));
  program
    .command('replay <listing>', { hidden: true })
    .action(async (listing) => (await import('../features/verify/replay.ts')).replay(listing));
  program
    .command('complete-words', { hidden: true })
    .addArgument(new Argument('<shell>').choices(SHELLS))
    .argument('[words...]')
    .action(async (shell, words) => (await import('./completion/reply.ts')).reply(program, environment, shell, words));
}
