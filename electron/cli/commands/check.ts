import { unsoundness } from '../../../shared/budget/budget.ts';
import type { BudgetCheck } from '../../../shared/budget/check.ts';
import { gravest, teamVerdict, type Verdict } from '../../../shared/budget/team.ts';
import type { FileDiff } from '../../../shared/changes/draft.ts';
import { weighSaved } from '../../../shared/changes/selection.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import { overPicks, picksOf } from '../../engine/read/choose-target.ts';
import { ownBudgetsIn } from '../../engine/stores/settings.ts';
import type { Comparison } from '../../features/budget/comparison.ts';
import { checkOf, withArrivals } from '../../features/budget/measurement.ts';
import { cautionJson, totalsJson } from '../../features/report/json.ts';
import { type Budgeting, type BudgetOptions, savesForTeam } from '../common/budgeting.ts';
import { type Checked, type Checking, openChecking } from '../common/checking.ts';
import { EXIT, print, printJson, warn } from '../common/output.ts';
import { clientLines, heaviestIn, notesOn, personalLines } from '../lines/check-lines.ts';
import { fileHeading } from '../lines/file-lines.ts';
import { flagsOf } from '../lines/hints.ts';

type CheckOptions = BudgetOptions & { base?: string; format?: 'markdown' };

const STATUSES: Record<Verdict, number> = {
  under: EXIT.done,
  over: EXIT.over,
  drift: EXIT.over,
  'new-tools': EXIT.over,
  unmeasured: EXIT.unmeasured,
};

async function saveForTeam(clients: Checking['clients']): Promise<FileDiff[]> {
  const { engine, target, options } = clients[0].context;
  // A check runs in hooks, and most never write.
  const { budgetEdits, saveOwn } = await import('../../features/budget/save.ts');
  return saveOwn(
    engine,
    target,
    (site) => clients.flatMap(({ figures }) => budgetEdits(site, figures)),
    options.dryRun,
  );
}

/** As the window saves them: the budget for this project or for all, and what the flags picked for this client. */
async function saveForMe({ context: { engine, target, options }, budget }: Budgeting): Promise<string> {
  const unsound = unsoundness(budget);
  if (unsound) throw new TareError('usage', unsound);
  const [{ client }, picks] = [target, picksOf(options)];
  const isForAll = options.scope === 'user';
  const { here } = ownBudgetsIn(engine.settings.read(), engine.siteOf(target.project));
  if (!options.dryRun) {
    const { saveOwnBudgets } = await import('../../features/budget/save-own-budgets.ts');
    await saveOwnBudgets(engine, target, isForAll ? { forAll: budget } : { here: budget });
    await engine.settings.update((settings) => ({
      ...settings,
      picks: { ...settings.picks, [client.id]: overPicks(settings.picks[client.id] ?? {}, picks) },
    }));
  }
  const { clientVersion, ...others } = picks;
  const flags = flagsOf({ 'client-version': clientVersion, ...others });
  const picked = flags && `, and${flags} for ${client.title} in all your projects`;
  const exception =
    isForAll && here
      ? ` This project ${here === 'exempt' ? 'stays exempt' : 'keeps a budget of its own'}, until you run: tare check --budget default --save --scope local`
      : '';
  return `${options.dryRun ? 'Would save' : 'Saved'} as your own budget ${isForAll ? 'for all projects' : 'here'}${picked}. The team's file stays as it is.${exception}`;
}

function budgetJson({ owner, forAll, verdict, budget, limit, used, client, ...basis }: BudgetCheck): object {
  const { session, model, counter, window, scopes } = basis;
  const held = { owner, forAll, verdict, total: budget.total, budget: limit, used };
  return { ...held, client: client.id, session, model, counter, window, scopes };
}

const verdictOf = ({ budgeting, profile }: Checked): Verdict =>
  teamVerdict({ budget: budgeting && checkOf(budgeting), profile });

function clientJson(checked: Checked): object {
  const { figures, budgeting, profile } = checked;
  const { inventory, scopes = null, unmeasured } = figures;
  const weighing = weighSaved(inventory);
  const check = budgeting && checkOf(budgeting);
  const arrivals = budgeting ? withArrivals(budgeting) : [];
  return {
    verdict: verdictOf(checked),
    client: inventory.client.id,
    ...cautionJson(inventory, weighing),
    counter: inventory.counter.id,
    total: check?.budget.total ?? null,
    budget: check?.limit ?? null,
    used: check?.used ?? null,
    totals: totalsJson(inventory, weighing.totals),
    heaviest: budgeting ? heaviestIn(budgeting, weighing) : [],
    scopes,
    leftOut: check?.leftOut ?? [],
    leftOutItems: check?.leftOutItems ?? [],
    unmeasured: unmeasured.map(({ name }) => name),
    unknownItems: check?.unknownItems ?? [],
    fromSnapshot: inventory.servers.filter(({ fromSnapshot }) => fromSnapshot).map(({ name }) => name),
    arrived: arrivals.flatMap(({ name: server, arrived }) => arrived.map((name) => ({ server, name }))),
    profile: profile?.name ?? null,
    drift: profile?.drift ?? [],
  };
}

function assertCompatible({ base, format, json, save }: CheckOptions): void {
  if (json && format) throw new TareError('usage', 'Give either --json or --format markdown.');
  const flag = base === undefined ? format && '--format markdown' : '--base';
  if (save && flag) throw new TareError('usage', `Give either --save or ${flag}: save first, and then check.`);
}

async function markdownOf(clients: Checking['clients'], comparison: Comparison | null): Promise<string> {
  const reports = clients.map((checked) => {
    const { budgeting } = checked;
    const isOver = budgeting && checkOf(budgeting).verdict === 'over';
    const heaviest = isOver ? heaviestIn(budgeting, weighSaved(budgeting.inventory)) : [];
    return { ...checked, notes: notesOn(checked), heaviest };
  });
  return (await import('../lines/check-markdown.ts')).checkMarkdown(reports, comparison);
}

export async function check(environment: Environment, options: CheckOptions): Promise<number> {
  assertCompatible(options);
  if (options.budget === 'none' || options.budget === 'default')
    return (await import('./drop-budget.ts')).dropBudget(environment, options);
  const { base, format } = options;
  const compare =
    base === undefined ? null : await (await import('./check-base.ts')).openComparison(environment, options, base);
  const { clients, personal } = await openChecking(environment, options);
  const since = await compare?.(clients);
  const verdict = gravest(clients.map(verdictOf));
  const deciding = clients.find((checked) => verdictOf(checked) === verdict) ?? clients[0];
  const files = savesForTeam(options) ? await saveForTeam(clients) : [];
  const savedForMe =
    options.save && !savesForTeam(options) && deciding.budgeting ? [await saveForMe(deciding.budgeting)] : [];

  const notes = clients.flatMap(notesOn);
  if (format === 'markdown') {
    print([await markdownOf(clients, since?.comparison ?? null)]);
  } else if (options.json) {
    warn([...savedForMe, ...new Set([...notes, ...clients.flatMap(({ profile }) => profile?.doubts ?? [])])]);
    const budgets = [...clients.map(({ budgeting }) => budgeting), personal].flatMap((held) =>
      held ? budgetJson(checkOf(held)) : [],
    );
    const jsonOf = (checked: Checked): object => ({ ...clientJson(checked), ...since?.json(checked) });
    printJson({ ...jsonOf(deciding), files, budgets, clients: clients.map(jsonOf) });
  } else {
    const titles = clients.map(({ figures }) => figures.inventory.client.title);
    const whose = (at: number): string =>
      clients.length > 1 ? `${titles[at]} · ` : personal ? "The team's budget · " : '';
    print([
      ...(options.save ? [`Client: ${titles.join(', ')}`] : []),
      ...savedForMe,
      ...files.map((file) => fileHeading(file, options.dryRun ?? false)),
      ...clients.flatMap((checked, at) => [...(at > 0 ? [''] : []), ...clientLines(checked, whose(at), options)]),
      ...(personal ? personalLines(personal, notes) : []),
      ...(since?.lines() ?? []),
    ]);
  }
  return STATUSES[verdict];
}
