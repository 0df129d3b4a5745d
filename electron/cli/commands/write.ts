import type { Change } from '../../../shared/changes/change.ts';
import type { Draft, Review } from '../../../shared/changes/draft.ts';
import { formatCount, formatList, formatTokens } from '../../../shared/inventory/format.ts';
import type { Inventory, Scope } from '../../../shared/inventory/inventory.ts';
import type { PricedReading } from '../../engine/read/engine.ts';
import { applyProven } from '../../engine/write/proof.ts';
import { reviewDraft } from '../../engine/write/review.ts';
import { sidesJson } from '../../features/report/json.ts';
import { unknownParts } from '../../features/report/request.ts';
import { askForTrust, canAsk } from '../common/connecting.ts';
import { CONSENT_FLAGS, type ConsentOptions, consentsIn, hasFlag } from '../common/consents.ts';
import type { Context } from '../common/context.ts';
import { timeoutOf } from '../common/options.ts';
import { EXIT, print, printJson, warn } from '../common/output.ts';
import { problemLines } from '../common/problems.ts';
import { fileLines } from '../lines/file-lines.ts';
import { hint } from '../lines/hints.ts';
import { outcomeJson, outcomeLines } from '../lines/project-lines.ts';
import { withProgress } from '../terminal/progress.ts';
import { paragraph } from '../terminal/prose.ts';

function savingOf({ before, after, saving, caveat }: Review, { unverified }: Inventory): string {
  if (saving === null) return caveat ?? '';
  const change =
    saving === 0
      ? 'No change up front'
      : `${saving > 0 ? 'Saves' : 'Adds'} ${formatTokens(Math.abs(saving))} a request`;
  const unknown = unknownParts({
    unknown: Math.max(before.unknown, after.unknown),
    unknownItems: Math.max(before.unknownItems, after.unknownItems),
  });
  const leftOut = `${unverified ? ' in tools alone' : ''}${unknown && `, leaving out ${unknown} with tokens unknown`}`;
  return `${change}: ${formatCount(before.request)} → ${formatCount(after.request)}${leftOut}. ${caveat ?? ''}`.trim();
}

export function refusalLines({ refusals }: Pick<Review, 'refusals'>): string[] {
  return refusals.flatMap(({ message, offers, asks }) => [
    ...(asks ? `${message} It runs: ${asks.command}\nIf you trust that, add --trust.` : message).split('\n'),
    ...offers.map(
      ({ consents, consequence }) =>
        `  With ${consents
          .filter(hasFlag)
          .map((consent) => CONSENT_FLAGS[consent].flag)
          .join(' ')}: ${consequence}`,
    ),
  ]);
}

/** The review of what was written, or with the reasons why nothing was. */
async function applied(context: Context, draft: Draft): Promise<Review> {
  const { engine, target, options, environment } = context;
  const { review, unproven } = await applyProven(engine, target, draft, {
    trustAll: options.trust,
    timeoutMs: timeoutOf(options),
    askForTrust: canAsk(options) ? (servers): Promise<void> => askForTrust(context, servers) : undefined,
    during: (servers, work) => withProgress(environment, () => `Trying the entry of ${formatList(servers)}`, work),
  });
  return { ...review, refusals: [...review.refusals, ...unproven] };
}

export function draftOf(
  { inventory }: PricedReading,
  changes: Change[],
  flags: ConsentOptions & { scope?: Scope },
): Draft {
  return {
    changes,
    scope: flags.scope ?? inventory.scopes[0]?.scope ?? 'user',
    byDefault: flags.scope === undefined,
    consents: consentsIn(flags),
  };
}

/** Plans the changes, writes them unless it is a dry run, and says what happened. `fallsShort`: they are not all that was asked. */
export async function writeChanges(
  context: Context,
  priced: PricedReading,
  changes: Change[],
  consent: ConsentOptions,
  extraJson: object = {},
  { profile, fallsShort }: Pick<Draft, 'profile'> & { fallsShort?: boolean } = {},
): Promise<number> {
  const { engine, target, options } = context;
  const { dryRun = false } = options;
  const draft = { ...draftOf(priced, changes, { ...consent, scope: options.scope }), profile };
  const review = dryRun
    ? (await reviewDraft(engine, priced, draft, engine.journal.read())).review
    : await applied(context, draft);
  const refused = review.refusals.length > 0;
  const written = !refused && !dryRun && review.files.length > 0;

  const said = review.refusals.map(({ message }) => message).join();
  warn(problemLines(priced.inventory.problems.filter(({ message }) => !said.includes(message))));
  if (refused) warn([...refusalLines(review), 'Nothing was written.']);
  const client = `Client: ${priced.inventory.client.title}`;
  if (options.json) {
    const { id: _id, drawn: _drawn, projects, ...shown } = review;
    printJson({
      client: target.client.id,
      written,
      ...shown,
      ...sidesJson(priced.inventory, review),
      projects: projects?.map(outcomeJson),
      ...extraJson,
    });
  } else if (!refused && review.files.length === 0)
    print([
      client,
      fallsShort
        ? 'Nothing was written, and what is named above is not as you asked.'
        : 'Nothing to change: it is already so.',
    ]);
  else if (!refused) {
    const undoing = hint('Take it back with:', `tare undo${options.demo ? ' --demo' : ''}`);
    print([
      client,
      ...(review.projects ? [] : [`Scope: ${review.scope}`]),
      ...fileLines(review.files, dryRun),
      ...review.notes.flatMap((note) => paragraph(note)),
      ...(review.projects
        ? outcomeLines(review.projects, engine.environment.home)
        : paragraph(savingOf(review, priced.inventory), 'strong')),
      ...(dryRun ? ['Nothing was written.'] : [...paragraph(review.takesEffect), undoing]),
    ]);
  }
  return refused ? EXIT.usage : EXIT.done;
}
