import fs from 'node:fs';
import os from 'node:os';
import type { Call, RequestBody } from '../../clients/kit/verify/answers.ts';
import { startMockModel } from '../../clients/kit/verify/mock-model.ts';
import { resultsIn, type Sent } from '../../clients/kit/verify/request.ts';
import { type Outcome, type Run, runToEnd } from '../../clients/kit/verify/run.ts';
import type { VerifyAdapter } from '../../clients/kit/verify-adapter.ts';
import { VERIFY_ADAPTERS } from '../../clients/verify-adapters.ts';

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

export function verifyAdapterOf(id: string): VerifyAdapter {
  const verifyAdapter = VERIFY_ADAPTERS.get(id);
  if (!verifyAdapter) throw new Error(`Tare cannot run the client "${id}".`);
  return verifyAdapter;
}

/** The whole life of that process. In namespaces it is the first, and the kernel ends all others with it. */
export async function playJob(file: string): Promise<never> {
  const { client, run, projects, calls, isolated, checksVersion }: Job = JSON.parse(fs.readFileSync(file, 'utf8'));
  if (isolated && Object.keys(os.networkInterfaces()).join() !== 'lo') throw new Error('The network is not cut off.');
  const verifyAdapter = verifyAdapterOf(client);
  const mock = await startMockModel({ calls, isMain: verifyAdapter.isMain, sideAnswer: verifyAdapter.sideAnswer });
  // The next best thing to a namespace: the mock hangs up on whoever asks it for a tunnel.
  const env = isolated ? run.env : { ...run.env, HTTPS_PROXY: mock.url, NO_PROXY: '127.0.0.1,localhost' };
  const played = { ...run, env, echo: true };
  const installed = checksVersion ? await otherVersionOf(played) : undefined;
  const report: Report = installed ? { installed } : { outcomes: await verifyAdapter.run(played, projects, mock) };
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
export function readTurn(verifyAdapter: VerifyAdapter, { requests }: Outcome): Turn | null {
  const [first] = requests;
  if (!first) return null;
  const results = resultsIn(requests.at(-1) ?? first);
  const found = results.length > 0 ? (verifyAdapter.found?.(results) ?? null) : null;
  return { ...verifyAdapter.read(first), results, found, requests };
}
