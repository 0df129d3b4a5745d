import { execFile } from 'node:child_process';
import type { RequestBody } from './mock-model.ts';

export const WIRES = ['compat', 'anthropic', 'openai'] as const;
export type Wire = (typeof WIRES)[number];

/** One start of a client. */
export interface Launch {
  binary: string;
  project: string;
  /** All its variables, but for those that point it at the mock model. */
  env: Record<string, string>;
  model?: string;
  /** OpenCode only. */
  wire?: Wire;
}

export interface Outcome {
  request: RequestBody | null;
  /** All that the client printed. */
  output: string;
}

export const PROMPT = 'hi';

/** Far beyond any healthy run, so that a busy machine only makes it slower. */
export const PATIENCE_MS = 120_000;

/** One outcome for each project folder, one after another. */
export async function inEach(
  launch: Launch,
  projects: string[],
  run: (launch: Launch) => Promise<Outcome>,
): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const project of projects) outcomes.push(await run({ ...launch, project }));
  return outcomes;
}

/** Runs a client to its end, and returns what it printed. */
export function runToEnd({ binary, project, env }: Launch, args: string[]): Promise<string> {
  const options = { cwd: project, env, timeout: PATIENCE_MS, killSignal: 'SIGKILL' } as const;
  return new Promise((resolve) => {
    execFile(binary, args, options, (error, stdout, stderr) => {
      resolve(stdout + stderr + (error ? `\nEnded with ${error.signal ?? error.code}` : ''));
    }).stdin?.end();
  });
}
