import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, onTestFinished } from 'vitest';
import type { Totals } from '../../shared/totals.ts';
import { makeScratch, type Scratch, tare } from '../support/scratch.ts';
import { type Configuration, configure } from './configure.ts';
import { providerConfig } from './harness/opencode.ts';
import { PROGRAMS, type Program } from './harness/programs.ts';
import type { Sent } from './harness/request.ts';
import { captureIn, type Settings } from './sample.ts';

export interface ListedTool {
  name: string;
  wireName: string;
  enabled: boolean;
  tokens: number | null;
  upfront: number | null;
}

/** The part of `tare list --json` that these tests read. */
export interface Report {
  totals: Totals;
  systemPrompt: number;
  servers: { name: string; tools: ListedTool[] }[];
  builtins: ListedTool[];
}

/** Tare and a real client, on the same files and variables. */
export interface Bench {
  scratch: Scratch;
  /** Fails unless the command succeeds. */
  tare(...args: string[]): Promise<string>;
  list(...args: string[]): Promise<Report>;
  capture(): Promise<Sent>;
}

/** Its files are removed when the running test ends. */
export function makeBench(program: Program, setup: Configuration & Settings): Bench {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  configure(scratch, program, setup);
  // Claude Code's prompt quotes git status, where a new settings file would add a line.
  scratch.write('project/.git/info/exclude', '*\n');
  const { client, version } = PROGRAMS[program];
  const options = ['--client', client, '--client-version', version, '--counter', 'o200k', '--json'];
  const env = { ...setup.env, OPENCODE_CONFIG_CONTENT: providerConfig(setup) };

  const run = async (...args: string[]): Promise<string> => {
    const { status, stdout, stderr } = await tare(scratch, [...args, ...options], env);
    expect(status, `tare ${args.join(' ')}\n${stderr}${stdout.slice(0, 2000)}`).toBe(0);
    return stdout;
  };
  return {
    scratch,
    tare: run,
    list: async (...args) => JSON.parse(await run('list', ...args)),
    capture: () => captureIn(scratch, program, setup),
  };
}

export const mcpToolsOf = (report: Report): ListedTool[] => report.servers.flatMap((server) => server.tools);

/** Tare shows the system prompt apart from the totals, and some of it leaves with a built-in. */
export const shownBy = ({ totals, systemPrompt }: Report): number => totals.upfront + systemPrompt;

export const tokensOf = ({ tools, text }: Sent): number =>
  tools.reduce((sum, tool) => sum + countTokens(tool.json), countTokens(text));

/** The wire name of every tool that a request defines, names or has in its catalog. */
export function namesIn({ tools, deferredNames, catalogPaths }: Sent): string[] {
  return [...tools.map(({ name }) => name), ...deferredNames, ...catalogPaths.map((path) => path.replace('.', '_'))];
}

export const EVERY_PROGRAM = Object.keys(PROGRAMS) as Program[];

/** Makes OpenCode 2 send these servers' tools whole. OpenCode 1 ignores it. */
export const withoutCodeMode = (servers: object): Configuration['serverKeys'] =>
  Object.fromEntries(Object.keys(servers).map((name) => [name, { codemode: false }]));
