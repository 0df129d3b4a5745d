import fs from 'node:fs';
import type { Verification } from '../../../shared/verification.ts';
import { type Environment, environmentOf } from '../../base/environment.ts';
import { findProgram } from '../../base/processes/programs.ts';
import { unreadPolicy } from '../../clients/kit/verify/policy-stores.ts';
import { hasTerminal } from '../../clients/kit/verify/terminal.ts';
import type { VerifyAdapter } from '../../clients/kit/verify-adapter.ts';
import { VERIFY_ADAPTERS } from '../../clients/verify-adapters.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import { copiedItems } from './copied-items.ts';
import { readTurn } from './job.ts';
import { estimateOf, type Findings, judge } from './judge.ts';
import { withRealPaths } from './layout.ts';
import { canIsolate, type Performance, perform } from './perform.ts';
import { flawIn, makeRoot, ownCommand, readBack, writeCopy } from './scratch-copy.ts';

const DEFAULT_DEADLINE_MS = 120_000;
const OUTPUT_LINES = 20;
const NO_TERMINAL =
  "The interactive session, which takes Linux's `script`. Verify ran a headless one, against the headless figures.";

export interface VerifyOptions {
  signal?: AbortSignal;
  /** For the client's whole run. */
  timeoutMs?: number;
}

const notRun = (summary: string): Findings => ({ outcome: 'not-run', summary });

function silence({ inventory, mask }: PricedReading, performance: Performance, timeoutMs: number): Findings {
  const { title, version } = inventory.client;
  const { outcomes, installed, timedOut } = performance;
  if (installed) {
    return notRun(
      `The installed program is version ${installed}, and these figures are for ${version}. Choose the installed version.`,
    );
  }
  const cause = timedOut
    ? `${title} did not finish within ${timeoutMs / 1000} seconds, and was stopped. Try a longer --timeout.`
    : `${title} ended without sending a request. Check that it starts in a terminal.`;
  const output = mask(outcomes?.[0]?.output || performance.output)
    .split(/\r?\n/)
    .filter((line) => line.trim());
  return { ...notRun(cause), output: output.slice(-OUTPUT_LINES).map((line) => line.slice(0, 500)) };
}

/** Where the client itself looks for managed settings, wherever Tare has been told to. */
const ownSystemDir = (environment: Environment): string =>
  environmentOf({ ...environment, variables: { ...environment.variables, TARE_SYSTEM_DIR: undefined } }).systemDir;

interface Cast {
  verifyAdapter: VerifyAdapter;
  binary: string;
  root: string;
  isolated: boolean;
}

async function runClient(engine: Engine, priced: PricedReading, cast: Cast, options: VerifyOptions): Promise<Findings> {
  const { target, site } = priced;
  const { environment } = site;
  const { verifyAdapter, binary, root, isolated } = cast;
  const { signal, timeoutMs = DEFAULT_DEADLINE_MS } = options;
  const copy = writeCopy(root, priced, verifyAdapter);
  // Only in a namespace can the client be shown Tare's system folder in place of its own.
  const systemDirs = new Set([environment.systemDir, ...(isolated ? [] : [ownSystemDir(environment)])]);
  for (const systemDir of systemDirs) {
    const seenBy = { ...site, environment: { ...environment, systemDir } };
    const reason =
      verifyAdapter.refusal(seenBy, target.version) ??
      flawIn(readBack(copy, priced, systemDir), priced) ??
      (verifyAdapter.policyStores && (await unreadPolicy(verifyAdapter.policyStores, seenBy.environment)));
    if (reason) return notRun(`Verify did not run ${target.client.title}: ${priced.mask(reason)}`);
  }
  // Before the run, which leaves a session of its own in the copy.
  const reading = { copied: readBack(copy, priced, environment.systemDir), model: copy.model };
  const real = (text: string): string => withRealPaths(text, copy, site);
  const copied = await engine.tokenizer.counting((all) => copiedItems(priced, reading, real, estimateOf(priced, all)));

  const { startIn: project, env, model, wire, calls } = copy;
  const run = { binary, version: target.version, project, session: target.session, env, model, wire };
  const system = environment.systemDir === ownSystemDir(environment) ? undefined : environment.systemDir;
  const performance = await perform(
    {
      client: target.client.id,
      run,
      projects: [project],
      calls,
      isolated,
      checksVersion: target.versionFrom !== 'installed',
    },
    { environment, folder: root, player: ownCommand(environment, 'run-client'), system, timeoutMs, signal },
  );
  if (signal?.aborted) return notRun('Verify was cancelled.');
  const [outcome] = performance.outcomes ?? [];
  const turn = outcome && readTurn(verifyAdapter, outcome);
  return turn ? judge(engine, priced, { verifyAdapter, copy, copied, turn }) : silence(priced, performance, timeoutMs);
}

async function findingsOn(engine: Engine, priced: PricedReading, options: VerifyOptions): Promise<Findings> {
  const { client } = priced.target;
  const { environment } = priced.site;
  const verifyAdapter = VERIFY_ADAPTERS.get(client.id);
  const binary = client.command && findProgram(client.command, environment);
  const broken = priced.inventory.problems.find(({ kind }) => kind === 'broken');
  if (!verifyAdapter)
    return notRun(
      `Verify cannot be run for ${client.title}: Tare has no way to point it at a mock model. Its figures stay not verified.`,
    );
  if (!binary)
    return notRun(`${client.command} is not on the PATH. Install ${client.title}, or add its folder to the PATH.`);
  if (broken) return notRun(`${broken.file} has to be mended first. ${broken.message}`);

  if (priced.target.session === 'interactive' && verifyAdapter.needsTerminal && !hasTerminal(environment)) {
    const headless = await engine.load({ ...priced.target, session: 'headless' });
    const findings = await findingsOn(engine, headless, options);
    return { ...findings, unseen: [NO_TERMINAL, ...(findings.unseen ?? [])] };
  }

  const isolated = await canIsolate(environment);
  const root = makeRoot(environment);
  const remove = (): void => fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  process.once('exit', remove);
  try {
    return { ...(await runClient(engine, priced, { verifyAdapter, binary, root, isolated }, options)), isolated };
  } finally {
    process.off('exit', remove);
    remove();
  }
}

/** Runs the installed client once against a mock model, on a scratch copy, and holds its request against the figures. */
export async function verify(
  engine: Engine,
  priced: PricedReading,
  options: VerifyOptions = {},
): Promise<Verification> {
  const { id, title, version } = priced.inventory.client;
  const nothing = { isolated: false, tools: [], request: null, kinds: [], unlisted: [], unseen: [], output: [] };
  return {
    ...nothing,
    ...(await findingsOn(engine, priced, options)),
    client: { id, title, version },
    at: Date.now(),
  };
}
