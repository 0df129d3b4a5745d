import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import type { Environment } from '../base/environment.ts';
import { COMMANDS } from './catalog.ts';
import { addOptions } from './common/options.ts';
import { EXIT, printJson, reportFailure, watchOutput } from './common/output.ts';
import { examplesText, FIRST_STEPS, helpTitle } from './help.ts';
import { addHiddenCommands } from './hidden.ts';
import { hasColour } from './terminal/screen.ts';

function buildProgram(environment: Environment, firstWord: string, finish: (status: number) => void): Command {
  const program = new Command('tare')
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .configureOutput({
      getOutHasColors: () => hasColour(process.stdout),
      getErrHasColors: () => hasColour(process.stderr),
    })
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (self) => self.name(), styleTitle: helpTitle })
    .addHelpText('after', FIRST_STEPS);
  addOptions(program);

  // Where the first word names the command, no other has to be declared.
  const isNamed = Object.hasOwn(COMMANDS, firstWord);
  for (const [name, { description, examples, declare, load }] of Object.entries(COMMANDS)) {
    if (isNamed && name !== firstWord) continue;
    const self = program.command(name, { isDefault: name === 'open' }).description(description);
    self.addHelpText('after', examplesText(examples));
    self.action(async () => finish(await (await load())(environment, self.optsWithGlobals() as never, self.args)));
    declare?.(self);
  }
  if (!isNamed) addHiddenCommands(program, environment);
  return program;
}

function report(error: unknown, asJson: boolean): number {
  if (!(error instanceof CommanderError)) return reportFailure(error, asJson);
  if (error.exitCode === 0) return EXIT.done;
  // Commander has printed its own sentence.
  if (asJson) printJson({ error: error.message, errorCode: 'usage' });
  return EXIT.usage;
}

/** Gives the exit status. */
export async function runCommandLine(args: string[], environment: Environment): Promise<number> {
  watchOutput();
  let status: number = EXIT.done;
  try {
    await buildProgram(environment, args[0] ?? '', (result) => {
      status = result;
    }).parseAsync(args, { from: 'user' });
    return status;
  } catch (error) {
    return report(error, args.includes('--json'));
  }
}
