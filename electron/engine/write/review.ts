import { bearingOn, isCell } from '../../../shared/changes/cells.ts';
import { type Change, changeId, type Switch } from '../../../shared/changes/change.ts';
import type { Draft, FileDiff, Review } from '../../../shared/changes/draft.ts';
import { serverIn } from '../../../shared/changes/kind.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { firstBy, groupedBy } from '../../base/collections.ts';
import { TareError } from '../../base/errors.ts';
import { type Mask, maskOf } from '../../base/secrets.ts';
import { diffOf } from '../../files/diff.ts';
import { keyOf } from '../../files/edits/edits.ts';
import type { JournalState } from '../../files/journal.ts';
import { digest } from '../../files/own/own-files.ts';
import { type PlannedFile, splicesOf } from '../../files/planned-file.ts';
import type { Splice } from '../../files/splices.ts';
import { secretsIn } from '../../mcp/protocol/launch-secrets.ts';
import { handlerOf } from '../changes/handlers.ts';
import { gatedPlan } from '../gate/gate.ts';
import { projectsOf } from '../plan/projects.ts';
import { looseningOf, refusalsOf } from '../plan/refusals.ts';
import type { Engine, PricedReading, Reading } from '../read/engine.ts';
import { untrustedOf } from '../read/entry-trust.ts';
import { maskChange } from '../read/masked-spec.ts';
import { figureBetween } from './figure.ts';
import { notesOn } from './notes.ts';
import { outcomesOf } from './outcomes.ts';
import { type Side, sideOf } from './side.ts';
import { withWays } from './ways.ts';

export interface ReviewedFile {
  planned: PlannedFile;
  splices: Splice[];
  shown: FileDiff;
}

export function reviewFile(planned: PlannedFile, mask: Mask): ReviewedFile {
  const { path, reachesTeam, before, text } = planned;
  const splices = splicesOf(planned);
  const action = before.text === null ? 'create' : text === null ? 'delete' : 'edit';
  return { planned, splices, shown: { path, action, reachesTeam, diff: diffOf(before.text ?? '', splices, mask) } };
}

function sideEffectsOf(changes: readonly Change[], before: Inventory, after: Inventory): Switch[] {
  const asked = new Set(changes.map(changeId));
  const switchesIn = ({ tools, servers }: Inventory): Switch[] => [
    ...tools.map(({ server, name, enabled }): Switch => ({ kind: 'tool', server, name, enabled })),
    ...servers.map(({ name, enabled }): Switch => ({ kind: 'server', name, enabled })),
  ];
  const earlier = new Map(switchesIn(before).map((position) => [changeId(position), position.enabled]));
  // A server whose entry moves to other projects goes off here.
  const left = changes
    .filter((change) => change.kind === 'server' && isCell(change) && !serverIn(after, change.name))
    .map(({ name }): Switch => ({ kind: 'server', name, enabled: false }));
  return [...switchesIn(after), ...firstBy(left, changeId).values()].filter(
    (now) => !asked.has(changeId(now)) && earlier.get(changeId(now)) === !now.enabled,
  );
}

function entriesIn({ changes }: Draft, { inventory, weighing }: Side): Review['entries'] {
  const saved = changes.filter((change) => change.kind === 'entry' && change.action !== 'remove');
  return inventory.servers
    .filter((server) => saved.some(({ name }) => name === server.name))
    .map((server) => ({
      server,
      tools: inventory.tools.filter((tool) => tool.server === server.name && tool.tokens !== null).length,
      share: server.measuredAt === null ? null : (weighing.shares.get(server.name) ?? { upfront: 0, loaded: 0 }),
    }));
}

/** A project as it is, and with the planned files. */
export interface Outlook {
  before: Reading;
  planned: Reading;
}

export interface Reviewed {
  review: Review;
  files: ReviewedFile[];
  /** The draft's, and those that they bring with them. */
  changes: Change[];
  /** The open project with the planned files. */
  planned: Reading;
  /** Each project that the draft reaches, the open one first. */
  outlooks: Outlook[];
  /** The folders of those that its changes name, beside the open one. */
  others: string[];
}

/** Plans a draft and proves the plan. Nothing is written. */
export async function reviewDraft(
  engine: Engine,
  priced: PricedReading,
  draft: Draft,
  journal: JournalState,
): Promise<Reviewed> {
  const { setup, inventory } = priced;
  if (!inventory.scopes.some(({ scope }) => scope === draft.scope)) {
    const scopes = inventory.scopes.map(({ scope }) => scope).join(' or ');
    const why = draft.scope === 'project' && setup.whyNoProjectScope;
    const refusal = `${inventory.client.title} has no ${draft.scope} scope here. Use ${scopes}.`;
    throw new TareError('usage', why ? `${refusal} ${why}` : refusal);
  }
  const projects = await projectsOf(engine, priced, draft.changes);
  const resolved = withWays(projects, draft, journal);
  const gated = gatedPlan(projects, resolved.draft, journal);
  const { plan } = gated;
  const outlooks = projects.all.map((before) => ({ before, planned: plan.after(before) }));
  // A secret may be in the old text, the new text or both.
  const mask = maskOf(
    outlooks.flatMap(({ before, planned }) => [...before.setup.servers, ...planned.setup.servers]).flatMap(secretsIn),
  );
  const refusals = [
    ...resolved.refusals,
    ...refusalsOf(plan.failures, (offer, changes) => {
      const tried = gatedPlan(
        projects,
        { ...resolved.draft, consents: [...draft.consents, ...offer.consents] },
        journal,
      );
      return (
        tried.refusals.length <= gated.refusals.length &&
        !tried.plan.failures.some(({ change }) => changes.includes(change))
      );
    }),
    ...gated.refusals,
    ...[...groupedBy(draft.changes, projects.of)].flatMap(([project, changes]) => [
      ...untrustedOf(engine, project, { ...draft, changes }),
      ...looseningOf(project, { ...draft, changes }),
    ]),
  ].map((refusal) => ({
    ...refusal,
    changes: [...new Set(refusal.changes.flatMap(resolved.wishesBehind))].map((change) => maskChange(change, mask)),
    message: mask(refusal.message),
    rule: refusal.rule && { ...refusal.rule, text: mask(refusal.rule.text) },
  }));

  const planned = plan.after(priced);
  const [before, after] = [sideOf(inventory), sideOf((await engine.price(planned)).inventory)];
  const here = bearingOn(priced.target.project, draft.changes);
  const figure = figureBetween(here, before, after);
  const files = plan.files.map((file) => reviewFile(file, mask));
  const across = draft.changes.some(isCell) ? await outcomesOf(engine, projects, plan, draft.changes) : undefined;
  const notes = [
    ...new Set([
      ...(files.length > 0 && setup.beforeWriting ? [setup.beforeWriting] : []),
      ...figure.causes,
      ...gated.notes,
      ...resolved.notes,
      ...(across?.notes ?? []),
      ...[...plan.candidates.values()].flatMap((candidate) => candidate.note || []),
      ...notesOn(here, before, after),
    ]),
  ].map(mask);
  // Edits by meaning, not by text: a hand edit elsewhere in the file is no reason to ask again.
  const id = digest(keyOf([plan.files.map(({ realPath, edits }) => [realPath, edits]), notes, refusals.length]));
  const [own, another] = new Set(draft.changes.map((change) => handlerOf(change).takesEffect ?? ''));
  const review: Review = {
    id,
    scope: gated.scope,
    files: files.map(({ shown }) => shown),
    refusals,
    sideEffects: sideEffectsOf(draft.changes, inventory, after.inventory),
    entries: entriesIn(draft, after),
    notes,
    projects: across?.outcomes,
    takesEffect:
      own && another === undefined && files.length > 0 ? `${inventory.client.title} ${own}` : setup.takesEffect,
    ...figure,
    causes: figure.causes.map(mask),
  };
  const named = plan.changes.map((change) => projects.of(change).target).filter(({ isNew }) => !isNew);
  const others = [...new Set(named.map(({ project }) => project))].filter(
    (project) => project !== priced.target.project,
  );
  return { review, files, planned, outlooks, others, changes: plan.changes };
}
