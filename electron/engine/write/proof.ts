// No gateway goes in front of a server until a listing through its entry has worked. The planner starts nothing,
// so this stands above it.

import { type Change, serverOf } from '../../../shared/changes/change.ts';
import type { AskedServer, Draft, Refusal, Review } from '../../../shared/changes/draft.ts';
import { maskOf } from '../../base/secrets.ts';
import type { ServerEntry } from '../../clients/kit/client.ts';
import { signInWarning } from '../../clients/kit/slim/gateways.ts';
import { secretsIn } from '../../mcp/protocol/launch-secrets.ts';
import { whyNoSignIn } from '../../mcp/sign-in/grant.ts';
import { EVERY_TOOL } from '../../slim/entry/command.ts';
import { launcherFile, tryLauncher } from '../../slim/entry/launcher.ts';
import type { ConnectOptions, Engine, Reading } from '../read/engine.ts';
import { inMemoryOnly, throughEntry } from '../read/entry-health.ts';
import { askedAbout } from '../read/entry-trust.ts';
import type { Target } from '../read/target.ts';
import { type Applied, applyDraft } from './apply.ts';
import type { Reviewed } from './review.ts';

const STDERR_LINES = 3;
const CANCELLED = 'The trial of its entry was cancelled. Try again.';

export interface Proving extends Pick<ConnectOptions, 'timeoutMs' | 'trustAll' | 'signal'> {
  /** Of the review that was shown. */
  reviewId?: string;
  /** Puts the question about servers that wait for trust, where there is someone to ask. */
  askForTrust?(servers: AskedServer[]): Promise<void>;
  /** Gets the work of listing, to show that it goes on. */
  during?(servers: string[], work: Promise<void>): Promise<void>;
}

export interface Proven extends Applied {
  /** Why entries were not written, though the review had nothing against them. */
  unproven: Refusal[];
}

const concerns =
  (server: string) =>
  (change: Change): boolean =>
    serverOf(change) === server;

const keyOf = (entry: ServerEntry, { setup }: Reading): string | undefined => throughEntry(entry, setup.handshake)?.key;

/** The planned entries that get a gateway, a mode, or another way to start it or to reach its server. */
function toProve({ changes }: Draft, before: Reading, planned: Reading): ServerEntry[] {
  return planned.setup.servers.filter((entry) => {
    // A gateway that keeps its whole server off has no tools to lose.
    if (!entry.gateway || entry.gateway.settings.off.includes(EVERY_TOOL)) return false;
    const was = before.setup.servers.find(({ name }) => name === entry.name);
    const startsAnew = !was || keyOf(was, before) !== keyOf(entry, planned);
    const hasNewMode = was?.gateway?.settings.mode !== entry.gateway.settings.mode;
    return changes.filter(concerns(entry.name)).some((change) => {
      if (change.kind === 'entry') return change.action !== 'remove' && (startsAnew || hasNewMode);
      if (change.kind === 'slim' && change.settings.mode !== 'off') return true;
      return was !== undefined && startsAnew;
    });
  });
}

const refusalOf = ({ changes }: Draft, { name }: ServerEntry, cause: string): Refusal => ({
  changes: changes.filter(concerns(name)),
  rule: null,
  offers: [],
  message: `Cannot put the gateway in front of ${name}. ${cause}`,
});

function trustQuestions(engine: Engine, draft: Draft, { target }: Reading, entries: ServerEntry[]): Refusal[] {
  return entries.flatMap((entry) => {
    const asks = askedAbout(engine, target, entry);
    const cause = 'Tare starts it to prove the new entry, and this project decides what it runs. Trust it first.';
    return asks ? [{ ...refusalOf(draft, entry, cause), asks }] : [];
  });
}

/** For the window, which asks in the review what the command line asks as it writes. */
export function withTrustQuestions(engine: Engine, draft: Draft, { review, outlooks }: Reviewed): Review {
  if (review.refusals.length > 0) return review;
  const refusals = outlooks.flatMap(({ before, planned }) =>
    trustQuestions(engine, draft, planned, toProve(draft, before, planned)),
  );
  return { ...review, refusals };
}

/** Why the last listing does not prove this entry, if so. */
function flawOf(engine: Engine, { setup }: Reading, entry: ServerEntry, isNew: boolean): string | undefined {
  if (!isNew) return CANCELLED;
  if (engine.signIns.stateOf(entry.launch)?.keptIn === 'memory') return inMemoryOnly(entry.name);
  if (engine.attemptThrough(setup, entry)?.outcome === 'listed') return undefined;
  const attempt = engine.attemptFor(setup, entry);
  if (attempt?.outcome === 'needs-sign-in') return whyNoSignIn(entry.launch) ?? signInWarning(entry.name);
  if (attempt?.outcome !== 'failed') return CANCELLED;
  const { message, stderr } = attempt.failure;
  return [message, ...stderr.slice(-STDERR_LINES)].join('\n');
}

async function prove(
  engine: Engine,
  draft: Draft,
  planned: Reading,
  entries: ServerEntry[],
  proving: Proving,
): Promise<Refusal[]> {
  const { timeoutMs, trustAll, during = (_servers: string[], work: Promise<void>): Promise<void> => work } = proving;
  const questions = (): Refusal[] => (trustAll ? [] : trustQuestions(engine, draft, planned, entries));
  const open = questions();
  if (open.length > 0) {
    await proving.askForTrust?.(open.flatMap(({ asks }) => asks ?? []));
    const unanswered = questions();
    if (unanswered.length > 0) return unanswered;
  }

  const { environment } = engine;
  const servers = entries.map(({ name }) => name);
  const earlier = entries.map((entry) => engine.attemptThrough(planned.setup, entry));
  const usesLauncher = entries.some(({ gateway }) => gateway?.program === launcherFile(environment));
  const takeBack = usesLauncher ? tryLauncher(environment) : undefined;
  const options = { servers, timeoutMs, trustAll, signal: proving.signal, unsaved: true, provesOnly: true };
  await during(servers, engine.connect(planned, options));
  const refusals = entries.flatMap((entry, at) => {
    const flaw = flawOf(engine, planned, entry, engine.attemptThrough(planned.setup, entry) !== earlier[at]);
    return flaw ? [refusalOf(draft, entry, maskOf(secretsIn(entry))(flaw))] : [];
  });
  if (refusals.length > 0) takeBack?.();
  return refusals;
}

/** `applyDraft`, once each new entry has listed. No lock is held while a server starts. */
export async function applyProven(
  engine: Engine,
  target: Target,
  draft: Draft,
  proving: Proving = {},
): Promise<Proven> {
  const proven = new Set<string | undefined>();
  // Once more only if an entry is edited while it is being proven.
  for (;;) {
    const waiting: { planned: Reading; entries: ServerEntry[] }[] = [];
    const applied = await applyDraft(engine, target, draft, proving.reviewId, ({ before, planned }) => {
      const entries = toProve(draft, before, planned).filter((entry) => !proven.has(keyOf(entry, planned)));
      if (entries.length > 0) waiting.push({ planned, entries });
      return entries.length === 0;
    });
    const [next] = waiting;
    if (!next) return { ...applied, unproven: [] };
    const unproven = await prove(engine, draft, next.planned, next.entries, proving);
    if (unproven.length > 0) return { ...applied, unproven };
    for (const entry of next.entries) proven.add(keyOf(entry, next.planned));
  }
}
