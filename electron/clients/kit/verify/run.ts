import type { ChildProcess } from 'node:child_process';
import spawn from 'cross-spawn';
import type { SessionKind } from '../../../../shared/inventory/inventory.ts';
import type { RequestBody } from './answers.ts';
import type { MockModel } from './mock-model.ts';

/** One start of a client. */
export interface Run {
  /** In a terminal, the session stays open after the turn until it has shown this word. */
  awaited?: string;
  binary: string;
  version: string;
  project: string;
  /** A client whose request is the same in both is always run headless. */
  session: SessionKind;
  /** All its variables, but for those that point it at the mock model. */
  env: Record<string, string>;
  model?: string;
  /** For a client that speaks several formats: which, in its own words. */
  wire?: string;
  /** More flags for Claude Code, Codex or OpenCode 1, as a person might give them. */
  flags?: string[];
  /** Also write what it prints to this process's stderr, so that it is known even if the client never ends. */
  echo?: boolean;
}

export interface Outcome {
  /** From `MockModel.takeTurn`. Empty if the client asked nothing. */
  requests: RequestBody[];
  /** All that the client printed. */
  output: string;
}

export const PROMPT = 'hi';

/** Far beyond any healthy run, so that a busy machine only makes it slower. */
export const PATIENCE_MS = 120_000;

/** One outcome for each project folder, one after another. */
export async function inEach(run: Run, projects: string[], play: (run: Run) => Promise<Outcome>): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const project of projects) outcomes.push(await play({ ...run, project }));
  return outcomes;
}

type Program = Pick<Run, 'binary' | 'project' | 'env' | 'echo'>;

export function startClient(
  { binary, project, env, echo }: Program,
  args: string[],
  onOutput: (text: string) => void,
): ChildProcess {
  const child = spawn(binary, args, { cwd: project, env, stdio: ['ignore', 'pipe', 'pipe'], windowsHide: true });
  const note = (text: string): void => {
    if (echo) process.stderr.write(text);
    onOutput(text);
  };
  for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8').on('data', note);
  return child.on('error', (error) => note(`${error.message}\n`));
}

/** How long the output may stay open after the client's end, held by something that it started. */
const LINGER_MS = 500;

/** Runs a client to its end, and returns what it printed. */
export function runToEnd(program: Program, args: string[]): Promise<string> {
  let output = '';
  const child = startClient(program, args, (text) => {
    output += text;
  });
  return new Promise((resolve) => {
    const finish = (): void => {
      const ending = child.signalCode ?? child.exitCode;
      resolve(ending ? `${output}\nEnded with ${ending}` : output);
    };
    child.on('close', finish).on('exit', () => setTimeout(finish, LINGER_MS));
  });
}

/** For a client that takes its prompt among its arguments, and ends after the answer. */
export async function runHeadless(run: Run, args: string[], mock: MockModel): Promise<Outcome> {
  const output = await runToEnd(run, args);
  return { requests: mock.takeTurn(), output };
}

export const modelFlag = ({ model }: Run): string[] => (model ? ['--model', model] : []);
