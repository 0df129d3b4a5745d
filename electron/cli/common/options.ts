import { type Command, InvalidArgumentError, Option } from 'commander';
import { SCOPES, type Scope, SESSIONS } from '../../../shared/inventory/inventory.ts';
import { CLIENT_IDS } from '../../clients/index.ts';
import { parseWindow } from '../../engine/read/choices.ts';
import type { TargetChoices } from '../../engine/read/target.ts';

export interface Options extends TargetChoices {
  scope?: Scope;
  trust?: boolean;
  timeout?: number;
  connect?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

export const timeoutOf = ({ timeout }: Options): number | undefined => timeout && timeout * 1000;

/** A parser for an option's value. */
export function numberOf(unit: string, least: number, most: number): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? Number.NaN : Number(text);
    if (!(value >= least && value <= most))
      throw new InvalidArgumentError(`Give a number of ${unit} from ${least} to ${most}.`);
    return value;
  };
}

/** They belong to the program, so that each works before or after any command. */
export function addOptions(program: Command): void {
  program
    .option('--client <name>', `${CLIENT_IDS.join(', ')} (default: the only one configured, else the last named)`)
    .option('--client-version <version>', 'default: ask the installed program, else the newest known')
    .option('--project <dir>', 'default: the working directory')
    .addOption(
      new Option('--scope <scope>', 'where to write (default: the narrowest that the client honours)').choices(SCOPES),
    )
    .addOption(new Option('--session <kind>', 'the session to price (default: interactive)').choices(SESSIONS))
    .option('--model <id>', "default: the one in the client's config")
    .option('--counter <name>', 'o200k, qwen, claude, claude-legacy, anthropic or chars:N (default: follows the model)')
    .option('--window <tokens>', "the context window's size (default: follows the model)", parseWindow)
    .option('--connect', 'start the servers and list their tools first')
    .option('--trust', "start the project's own servers without asking")
    .option('--timeout <seconds>', 'for each server (default: the client’s own)', numberOf('seconds', 0.001, 86_400))
    .option('--dry-run', 'print the diff and write nothing')
    .option('--json', 'only JSON on stdout')
    .option('--demo', "work in the demo's scratch home");
}
