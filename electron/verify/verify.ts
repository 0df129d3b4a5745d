import fs from 'node:fs';
import type { ToolCheck, Verification } from '../../shared/verification.ts';
import { asPresented } from '../../shared/wrappers.ts';
import { prefixesIn } from '../clients/ways.ts';
import { counterOf } from '../counters/counter.ts';
import type { Engine, Snapshot } from '../engine/engine.ts';
import { type Environment, environmentOf } from '../environment.ts';
import { findProgram } from '../servers/programs.ts';
import { compare, isFailure } from './compare.ts';
import { readTurn, type Turn } from './job.ts';
import { learn } from './learnt.ts';
import { canIsolate, type Performance, perform } from './perform.ts';
import { unreadPolicy } from './policy-stores.ts';
import type { Rehearsal } from './rehearsal.ts';
import { flawIn, makeRoot, ownCommand, type ScratchCopy, withoutScratchPaths, writeCopy } from './scratch-copy.ts';

const DEFAULT_DEADLINE_MS = 120_000;
const OUTPUT_LINES = 20;

export interface VerifyOptions {
  signal?: AbortSignal;
  /** For the client's whole run. */
  timeoutMs?: number;
}

type Findings = Pick<Verification, 'outcome' | 'summary'> & Partial<Verification>;

const notRun = (summary: string): Findings => ({ outcome: 'not-run', summary });

const counted = (count: number, one: string, many: string): string => `${count} ${count === 1 ? one : many}`;

function conclusion(title: string, tools: ToolCheck[], unlisted: string[]): Findings {
  const of = (result: ToolCheck['result']): number => tools.filter((tool) => tool.result === result).length;
  if (tools.some(isFailure)) {
    const parts = [
      of('off-yet-sent') > 0 && `${counted(of('off-yet-sent'), 'tool is', 'tools are')} off yet still sent`,
      of('differs') > 0 && counted(of('differs'), 'tool differs', 'tools differ'),
    ];
    return { outcome: 'differs', summary: `${title} sends something else: ${parts.filter(Boolean).join(', and ')}.` };
  }
  const learnt =
    of('learnt') > 0 ? ` Tare has learnt ${counted(of('learnt'), 'built-in', 'built-ins')} of this version.` : '';
  const unseen = of('unseen') > 0 ? ` (${of('unseen')} more could not be checked)` : '';
  const matching = counted(of('match'), 'tool matches', 'tools match') + unseen;
  if (unlisted.length === 0)
    return { outcome: 'matches', summary: `${title} sends what Tare says: ${matching}.${learnt}` };
  const summary = `${matching}, but the tools of ${unlisted.join(', ')} are not known. Connect them first.${learnt}`;
  return { outcome: 'incomplete', summary };
}

async function judged(engine: Engine, snapshot: Snapshot, turn: Turn, copy: ScratchCopy): Promise<Findings> {
  const { inventory, setup, maskListed } = snapshot;
  const { client, model, servers } = inventory;
  const { atypical = [] } = copy;
  const tools = turn.tools.map(({ name, json }) => ({ name, json: withoutScratchPaths(json, copy) }));
  const prefixOf = prefixesIn(setup);
  const { checks, lessons } = await engine.tokenizer.counting((vocabularies) => {
    const counter = counterOf(inventory.counter.id, vocabularies);
    return compare({
      inventory: asPresented(inventory),
      turn: { ...turn, tools },
      counter,
      atypical,
      o200k: vocabularies.o200k,
      prefixOf,
    });
  });
  learn(engine.environment.dataDir, { client: client.id, version: client.version, model: model.id }, lessons);

  const unknown = servers.filter(({ measuredAt }) => measuredAt === null);
  const unlisted = unknown.filter(({ starts }) => starts).map(({ name }) => name);
  const idle = unknown.filter(({ starts }) => !starts).map(({ name }) => name);
  const unseen = [
    ...(copy.unseen ?? []),
    ...(idle.length > 0 ? [`The tools of ${idle.join(', ')}: off, and never listed.`] : []),
  ].map(maskListed);
  return { ...conclusion(client.title, checks, unlisted), tools: checks, unlisted, unseen };
}

function silence({ inventory, mask }: Snapshot, performance: Performance, timeoutMs: number): Findings {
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
  rehearsal: Rehearsal;
  binary: string;
  root: string;
  isolated: boolean;
}

async function rehearse(engine: Engine, snapshot: Snapshot, cast: Cast, options: VerifyOptions): Promise<Findings> {
  const { target, site } = snapshot;
  const { environment } = site;
  const { rehearsal, binary, root, isolated } = cast;
  const { signal, timeoutMs = DEFAULT_DEADLINE_MS } = options;
  const copy = writeCopy(root, snapshot, rehearsal);
  // Only in a namespace can the client be shown Tare's system folder in place of its own.
  const systemDirs = new Set([environment.systemDir, ...(isolated ? [] : [ownSystemDir(environment)])]);
  for (const systemDir of systemDirs) {
    const seenBy = { ...site, environment: { ...environment, systemDir } };
    const reason =
      rehearsal.refusal(seenBy, target.version) ??
      flawIn(copy, snapshot, systemDir) ??
      (rehearsal.policyStores && (await unreadPolicy(rehearsal.policyStores, seenBy.environment)));
    if (reason) return notRun(`Verify did not run ${target.client.title}: ${snapshot.mask(reason)}`);
  }

  const { startIn: project, env, model, wire, calls } = copy;
  const run = { binary, version: target.version, project, env, model, wire };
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
    { environment, folder: root, player: ownCommand(environment, 'rehearse'), system, timeoutMs, signal },
  );
  if (signal?.aborted) return notRun('Verify was cancelled.');
  const [outcome] = performance.outcomes ?? [];
  const turn = outcome && readTurn(rehearsal, outcome);
  return turn ? judged(engine, snapshot, turn, copy) : silence(snapshot, performance, timeoutMs);
}

async function findingsOn(engine: Engine, snapshot: Snapshot, options: VerifyOptions): Promise<Findings> {
  const { client } = snapshot.target;
  const { environment } = snapshot.site;
  const { rehearsal } = client;
  const binary = client.command && findProgram(client.command, environment);
  const broken = snapshot.inventory.problems.find(({ kind }) => kind === 'broken');
  if (!rehearsal)
    return notRun(
      `Verify cannot be run for ${client.title}: Tare has no way to point it at a mock model. Its figures stay not verified.`,
    );
  if (!binary)
    return notRun(`${client.command} is not on the PATH. Install ${client.title}, or add its folder to the PATH.`);
  if (broken) return notRun(`${broken.file} has to be mended first. ${broken.message}`);

  const isolated = await canIsolate(environment);
  const root = makeRoot(environment);
  const remove = (): void => fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  process.once('exit', remove);
  try {
    return { ...(await rehearse(engine, snapshot, { rehearsal, binary, root, isolated }, options)), isolated };
  } finally {
    process.off('exit', remove);
    remove();
  }
}

/** Runs the installed client once against a mock model, on a scratch copy, and holds its request against the figures. */
export async function verify(engine: Engine, snapshot: Snapshot, options: VerifyOptions = {}): Promise<Verification> {
  const { id, title, version } = snapshot.inventory.client;
  const nothing = { isolated: false, tools: [], unlisted: [], unseen: [], output: [] };
  return {
    ...nothing,
    ...(await findingsOn(engine, snapshot, options)),
    client: { id, title, version },
    at: Date.now(),
  };
}
