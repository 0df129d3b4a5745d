// What a teammate will be told, worked out before a budget is shared.
import { type Budget, formatBudget, unsoundness } from '../../../shared/budget/budget.ts';
import type { BudgetCheck, SharePreview } from '../../../shared/budget/check.ts';
import type { Change, Switch } from '../../../shared/changes/change.ts';
import { CONSENTS } from '../../../shared/changes/draft.ts';
import { serverIn } from '../../../shared/changes/kind.ts';
import { formatList, plainLine } from '../../../shared/inventory/format.ts';
import type { Rule } from '../../../shared/inventory/inventory.ts';
import { toolWithId } from '../../../shared/inventory/tool-index.ts';
import { TareError } from '../../base/errors.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import { readTeamFile } from '../../engine/stores/team-file.ts';
import { type Foreseen, foresee } from '../../engine/write/figure.ts';
import { asTeamBudget } from './budgets.ts';
import { checkOf, leftOutOf, type Measurement, measure } from './measurement.ts';
import { budgetEdits, saveOwn } from './save.ts';

/** A fresh home has only the project's files, and no figures but those that are about to be committed. */
async function asTeammate(engine: Engine, shared: Measurement, open: PricedReading): Promise<Measurement> {
  const scopes = shared.scopes?.filter((scope) => scope === 'project');
  const held = { ...shared, scopes, committed: shared.counts(shared.committed) };
  return measure(engine, held, { files: open.site.files, open, committedOnly: true });
}

function teammateCheck(theirs: Measurement): BudgetCheck {
  // This person's damaged files and unsettled tools are no teammate's.
  const alone = { ...theirs, writable: { ...theirs.writable, inventory: theirs.inventory } };
  return { ...checkOf(alone), leftOut: leftOutOf(theirs) };
}

function refusalOf(theirs: Measurement): string | null {
  const { budget, limit, unmeasured, problems } = teammateCheck(theirs);
  const isOffForMe = unmeasured.some((name) => serverIn(theirs.writable.inventory, name)?.starts === false);
  const step = isOffForMe
    ? 'What is off only for you still counts for the team: switch it on, and connect.'
    : 'Connect first.';
  const causes = [
    unsoundness(budget),
    limit === null &&
      `Nobody could check ${formatBudget(budget)} of a window whose size is not known. Set the window's size, or give the budget in tokens.`,
    ...problems,
    unmeasured.length > 0 &&
      `Nobody could check this, as there are no figures to commit for ${formatList(unmeasured.map(plainLine))}. ${step}`,
  ];
  return causes.find((cause) => typeof cause === 'string') ?? null;
}

function warningsOn({ inventory }: Measurement, { leftOut, counter }: BudgetCheck): string[] {
  const own = leftOut.length > 0 ? ` Only you have ${formatList(leftOut.map(({ name }) => plainLine(name)))}.` : '';
  const warnings: string[] = [];
  if (inventory.servers.length === 0)
    warnings.push(
      `None of the servers counts, as the project's own files define none.${own} Move a server to this project for the budget to hold it.`,
    );
  else if (own) warnings.push(`Only the project's servers count.${own}`);
  if (counter === 'qwen') warnings.push("Each teammate has to install the qwen counter's vocabulary to check it.");
  return warnings;
}

/** What is on for the team, and off for this person by a rule of their own. */
function ownSwitches({ inventory: theirs, writable: { inventory: mine }, budget }: Measurement): Switch[] {
  const isOwn = (rule?: Rule | null): boolean => rule?.scope === 'local' || rule?.scope === 'user';
  const started = theirs.servers.filter(({ enabled }) => enabled).map(({ name }) => name);
  const stopped = started.filter((name) => isOwn(serverIn(mine, name)?.offBy));
  const counts = (server: string | null): boolean =>
    server === null ? !budget.total.startsWith('mcp') : started.includes(server) && !stopped.includes(server);
  const tools = theirs.tools.filter(
    ({ id, server, enabled }) => enabled && counts(server) && isOwn(toolWithId(mine, id)?.offBy),
  );
  const off = { enabled: false, scope: 'project' } as const;
  return [
    ...stopped.map((name): Switch => ({ kind: 'server', name, ...off })),
    ...tools.map(({ server, name }): Switch => ({ kind: 'tool', server, name, ...off })),
  ];
}

async function moveFor(engine: Engine, shared: Measurement, theirs: Measurement): Promise<SharePreview['move']> {
  const { writable } = shared;
  const before = teammateCheck(theirs);
  if (before.verdict === 'under' || !writable.inventory.scopes.some(({ scope }) => scope === 'project')) return null;
  // What only needs a consent is still worth offering: the review asks for it.
  const plan = (changes: Change[]): Promise<Foreseen> =>
    foresee(engine, writable, { changes, scope: 'project', consents: [...CONSENTS] });
  const wanted = ownSwitches(theirs);
  const first = await plan(wanted);
  const changes = wanted.filter((change) => !first.blocked.includes(change));
  if (changes.length === 0) return null;
  const { priced: open } = changes.length < wanted.length ? await plan(changes) : first;
  const moved = await measure(engine, shared, { files: open.site.files, open });
  const check = teammateCheck(await asTeammate(engine, moved, open));
  const helps = check.used < before.used || check.unmeasured.length < before.unmeasured.length;
  return helps ? { changes, check } : null;
}

const measureForTeam = (engine: Engine, open: PricedReading, budget: Budget): Promise<Measurement> =>
  measure(engine, asTeamBudget(budget, open, readTeamFile(open.site)), { open, renews: true });

export async function previewShare(engine: Engine, open: PricedReading, budget: Budget): Promise<SharePreview> {
  const shared = await measureForTeam(engine, open, budget);
  const theirs = await asTeammate(engine, shared, open);
  const check = teammateCheck(theirs);
  const move = await moveFor(engine, shared, theirs);
  return { check, refusal: refusalOf(theirs), warnings: warningsOn(theirs, check), move };
}

export async function shareBudget(engine: Engine, open: PricedReading, budget: Budget): Promise<void> {
  const shared = await measureForTeam(engine, open, budget);
  const refusal = refusalOf(await asTeammate(engine, shared, open));
  if (refusal) throw new TareError('refused', refusal);
  await saveOwn(engine, open.target, (site) => budgetEdits(site, shared));
}
