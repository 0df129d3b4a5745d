import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import type { Environment } from '../base/environment.ts';
import { COMMANDS } from './catalog.ts';
import { addOptions } from './common/options.ts';
import { EXIT, printJson, reportFailure } from './common/output.ts';
import { examplesText, FIRST_STEPS, helpTitle } from './help.ts';
import { addHiddenCommands } from './hidden.ts';
import { STDERR, STDOUT } from './terminal/outlet.ts';

export interface Outcome {
  status: number;
  /** It ran the code that most commands run and little else, which is then worth keeping compiled. */
  isTypical: boolean;
}

function buildProgram(environment: Environment, firstWord: string, finish: (outcome: Outcome) => void): Command {
  const program = new Command('tare')
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => STDOUT.write(text),
      writeErr: (text) => STDERR.write(text),
      getOutHasColors: () => STDOUT.hasColour(),
      getErrHasColors: () => STDERR.hasColour(),
    })
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (self) => self.name(), styleTitle: helpTitle })
    .addHelpText('after', FIRST_STEPS);
  addOptions(program);

  // Where the first word names the command, no other has to be declared.
  const isNamed = Object.hasOwn(COMMANDS, firstWord);
  for (const [name, { description, examples, declare, run, brief }] of Object.entries(COMMANDS)) {
    if (isNamed && name !== firstWord) continue;
    const self = program.command(name, { isDefault: name === 'open' }).description(description);
    self.addHelpText('after', examplesText(examples));
    self.action(async () =>
      finish({ status: await run(environment, self), isTypical: !brief && !program.opts().connect }),
    );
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

export async function runCommandLine(args: string[], environment: Environment): Promise<Outcome> {
  let outcome: Outcome = { status: EXIT.done, isTypical: false };
  try {
    await buildProgram(environment, args[0] ?? '', (result) => {
      outcome = result;
    }).parseAsync(args, { from: 'user' });
    return outcome;
  } catch (error) {
    return { status: report(error, args.includes('--json')), isTypical: false };
  }
}
