// The last step of action.yml: runs a gate, writes the job summary whatever comes of it, and ends as Tare did.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { sentenceOf } from '../../electron/base/errors.ts';
import { resolveFolder } from '../../electron/base/resolve-folder.ts';
import { EXIT } from '../../electron/cli/common/output.ts';
import { uniqueId } from '../../electron/files/own/own-files.ts';
import { gateWords } from './words.ts';

/** GitHub drops a step's summary of more than 1 MiB, and a character takes up to three bytes. */
const MOST_CHARACTERS = 340_000;

interface Outcome {
  status: number;
  stdout: string;
  stderr: string;
}

const { env } = process;
const own = fs.mkdtempSync(path.join(env.RUNNER_TEMP ?? '', 'tare-gate-'));

function runGate(): Outcome {
  try {
    const { status, signal, stdout, stderr, error } = spawnSync(
      process.execPath,
      [path.resolve('dist', 'cli.cjs'), ...gateWords(env)],
      {
        cwd: resolveFolder(path.resolve(env.GITHUB_WORKSPACE ?? '', env.INPUT_WORKING_DIRECTORY ?? '')),
        // What an earlier job on this runner has measured or trusted has no say.
        env: { ...env, TARE_HOME: path.join(own, 'data') },
        stdio: ['ignore', 'pipe', 'pipe'],
        encoding: 'utf8',
        maxBuffer: Infinity,
      },
    );
    if (error) throw error;
    if (status !== null) return { status, stdout, stderr };
    return {
      status: EXIT.unmeasured,
      stdout: '',
      stderr: `${stderr}Tare was ended by ${signal}. Run the job again.\n`,
    };
  } catch (error) {
    return { status: EXIT.usage, stdout: '', stderr: `${sentenceOf(error)}\n` };
  }
}

function summaryOf({ status, stdout, stderr }: Outcome): string {
  // Indented, it is a block of code that nothing in it can end.
  const quoted = stderr.trim().replace(/^/gm, '    ');
  const whole = stdout || `## Tare gave no report (exit status ${status})\n\n${quoted}\n`;
  if (whole.length <= MOST_CHARACTERS) return whole;
  return `${whole.slice(0, whole.lastIndexOf('\n', MOST_CHARACTERS) + 1)}\nThe rest is in the step's log.\n`;
}

const outcome = runGate();
const [summary, report, token] = [summaryOf(outcome), path.join(own, 'report.md'), uniqueId()];
// The runner would take some lines of a server's or a pull request's text as its commands.
console.log(`::stop-commands::${token}\n${outcome.stdout}${outcome.stderr}\n::${token}::`);
fs.writeFileSync(report, summary);
fs.appendFileSync(env.GITHUB_STEP_SUMMARY ?? '', summary);
fs.appendFileSync(env.GITHUB_OUTPUT ?? '', `status=${outcome.status}\nreport=${report}\n`);
process.exitCode = outcome.status;
