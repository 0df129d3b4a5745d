import fs from 'node:fs';
import path from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, onTestFinished } from 'vitest';
import type { Sent } from '../../electron/clients/kit/verify/request.ts';
import { providerConfig } from '../../electron/clients/opencode/verify-run.ts';
import type { Turn } from '../../electron/features/verify/job.ts';
import type { Totals } from '../../shared/totals/totals.ts';
import { makeScratch, type Scratch, tare } from '../support/scratch.ts';
import { type Configuration, configure } from './configure.ts';
import { binaryOf, PROGRAMS, type Program } from './harness/programs.ts';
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
  items: (Omit<ListedTool, 'wireName'> & { kind: string; parent: string | null; fixed: string | null })[];
}

/** Tare and a real client, on the same files and variables. */
export interface Bench {
  scratch: Scratch;
  /** Fails unless the command succeeds. */
  tare(...args: string[]): Promise<string>;
  list(...args: string[]): Promise<Report>;
  capture(settings?: Settings): Promise<Turn>;
}

/** Puts the pinned program into a folder of its own, under the name of its command, and returns that folder. */
export function installIn(scratch: Scratch, program: Program): string {
  const bin = path.join(scratch.root, 'bin');
  fs.mkdirSync(bin, { recursive: true });
  fs.symlinkSync(binaryOf(program), path.join(bin, path.basename(binaryOf(program), '.js')));
  return bin;
}

/** Its files are removed when the running test ends. */
export function makeBench(program: Program, setup: Configuration & Settings): Bench {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  configure(scratch, program, setup);
  // Claude Code's prompt quotes git status, where a new settings file would add a line.
  scratch.write('project/.git/info/exclude', '*\n');
  const { client, version } = PROGRAMS[program];
  // Verify runs whichever program the PATH has.
  const bin = installIn(scratch, program);
  const options = ['--client', client, '--client-version', version, '--counter', 'o200k', '--json'];
  if (setup.session) options.push('--session', setup.session);
  const env = { PATH: `${bin}:${scratch.env.PATH}`, ...setup.env, OPENCODE_CONFIG_CONTENT: providerConfig(setup) };

  const run = async (...args: string[]): Promise<string> => {
    const { status, stdout, stderr } = await tare(scratch, [...args, ...options], env);
    expect(status, `tare ${args.join(' ')}\n${stderr}${stdout.slice(0, 2000)}`).toBe(0);
    return stdout;
  };
  return {
    scratch,
    tare: run,
    list: async (...args) => JSON.parse(await run('list', ...args)),
    capture: (settings) => captureIn(scratch, program, { ...setup, ...settings }),
  };
}

export const mcpToolsOf = (report: Report): ListedTool[] => report.servers.flatMap((server) => server.tools);

export const shownBy = ({ totals }: Report): number => totals.request;

export const tokensOf = ({ tools, text }: Sent): number =>
  tools.reduce((sum, tool) => sum + countTokens(tool.json), countTokens(text));

/** The wire name of every tool that a request defines, names or has in its catalog. */
export function namesIn({ tools, lines }: Sent): string[] {
  return [...tools, ...lines].map(({ name }) => name);
}

/** Makes OpenCode 2 send these servers' tools whole. OpenCode 1 ignores it. */
export const withoutCodeMode = (servers: object): Configuration['serverKeys'] =>
  Object.fromEntries(Object.keys(servers).map((name) => [name, { codemode: false }]));
