import fs from 'node:fs';
import os from 'node:os';
import type { Call, RequestBody } from './answers.ts';
import { startMockModel } from './mock-model.ts';
import type { Rehearsal } from './rehearsal.ts';
import { resultsIn, type Sent } from './request.ts';
import { type Outcome, type Run, runToEnd } from './run.ts';

/** What the process that runs a client is given. */
export interface Job {
  client: string;
  run: Run;
  projects: string[];
  calls?: Call[];
  /** It runs in namespaces of its own, with no network but loopback. */
  isolated: boolean;
  /** Ask the program for its version first, and go no further if it is not the run's. */
  checksVersion?: boolean;
}

export interface Report {
  outcomes?: Outcome[];
  /** The program's version, where it is another. */
  installed?: string;
}

export const reportBeside = (jobFile: string): string => `${jobFile}.report`;

async function otherVersionOf(run: Run): Promise<string | undefined> {
  const installed = /\d+\.\d+\.\d+/.exec(await runToEnd(run, ['--version']))?.[0];
  return installed === run.version.split('-')[0] ? undefined : installed;
}

/** The whole life of that process. In namespaces it is the first, and the kernel ends all others with it. */
export async function playJob(file: string, rehearsalOf: (client: string) => Promise<Rehearsal>): Promise<never> {
  const { client, run, projects, calls, isolated, checksVersion }: Job = JSON.parse(fs.readFileSync(file, 'utf8'));
  if (isolated && Object.keys(os.networkInterfaces()).join() !== 'lo') throw new Error('The network is not cut off.');
  const rehearsal = await rehearsalOf(client);
  const mock = await startMockModel({ calls, isMain: rehearsal.isMain, sideAnswer: rehearsal.sideAnswer });
  // The next best thing to a namespace: the mock hangs up on whoever asks it for a tunnel.
  const env = isolated ? run.env : { ...run.env, HTTPS_PROXY: mock.url, NO_PROXY: '127.0.0.1,localhost' };
  const played = { ...run, env, echo: true };
  const installed = checksVersion ? await otherVersionOf(played) : undefined;
  const report: Report = installed ? { installed } : { outcomes: await rehearsal.run(played, projects, mock) };
  fs.writeFileSync(reportBeside(file), JSON.stringify(report));
  process.exit(0);
}

/** A turn's first request, and what came of the scripted calls. */
export interface Turn extends Sent {
  results: string[];
  /** The wire names in those results. Null where nothing was looked up. */
  found: string[] | null;
  requests: RequestBody[];
}

/** Null if the client sent no request. */
export function readTurn(rehearsal: Rehearsal, { requests }: Outcome): Turn | null {
  const [first] = requests;
  if (!first) return null;
  const results = resultsIn(requests.at(-1) ?? first);
  const found = results.length > 0 ? (rehearsal.found?.(results) ?? null) : null;
  return { ...rehearsal.read(first), results, found, requests };
}
