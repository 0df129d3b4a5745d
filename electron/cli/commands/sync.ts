import type { AskedServer } from '../../../shared/changes/draft.ts';
import { formatList, plainLine } from '../../../shared/inventory/format.ts';
import { describeSynced, type SyncedClient, type SyncReview } from '../../../shared/sync.ts';
import type { Environment } from '../../base/environment.ts';
import type { Engine } from '../../engine/read/engine.ts';
import { applySync, reviewSync, type Syncing } from '../../features/budget/sync.ts';
import { sidesJson } from '../../features/report/json.ts';
import { settleTrust } from '../common/connecting.ts';
import { type ConsentOptions, consentsIn } from '../common/consents.ts';
import { openEngine, wishesOf } from '../common/context.ts';
import { type Options, timeoutOf } from '../common/options.ts';
import { EXIT, print, printJson, warn } from '../common/output.ts';
import { fileLines } from '../lines/file-lines.ts';
import { hint } from '../lines/hints.ts';
import { withProgress } from '../terminal/progress.ts';
import { paragraph } from '../terminal/prose.ts';
import { type Line, styled } from '../terminal/style.ts';
import { refusalLines } from './write.ts';

type SyncOptions = Options & ConsentOptions & { to?: string[]; profile?: string };

/** Each yes may bring up a server that could not be reached before. */
async function reviewWithTrust(engine: Engine, wish: Syncing, options: SyncOptions): Promise<SyncReview> {
  const asked = new Set<string | undefined>();
  for (;;) {
    const work = reviewSync(engine, wish);
    const review = await withProgress(engine.environment, () => "Planning for each of the team's clients", work);
    const servers = review.refusals.flatMap(({ asks }): AskedServer[] =>
      asks && !asked.has(asks.untrusted?.fingerprint) ? [asks] : [],
    );
    if (servers.length === 0) return review;
    for (const { untrusted } of servers) asked.add(untrusted?.fingerprint);
    await settleTrust({ engine, options }, servers);
  }
}

const clientLines = (client: SyncedClient): Line[] => [
  [styled('strong', client.title), `: ${describeSynced(client)}`],
  ...client.notes.flatMap((note) => paragraph(note, undefined, '  ')),
];

function closingLines({ files, clients, profile }: SyncReview, { dryRun, demo }: SyncOptions): Line[] {
  if (files.length === 0)
    return [
      clients.some(({ notes }) => notes.length > 0) ? 'Nothing was written.' : 'Nothing to change: it is already so.',
    ];
  if (dryRun) return ['Nothing was written.'];
  const unsynced = [...new Set(clients.flatMap((client) => client.unsynced))];
  const except = unsynced.length > 0 ? `, but for ${plainLine(formatList(unsynced))}` : '';
  return [
    `Commit these files, and your team has the same servers${profile === null ? '' : ' and profile'} in each client${except}.`,
    hint('Take it back with:', `tare undo${demo ? ' --demo' : ''}`),
  ];
}

export async function sync(environment: Environment, options: SyncOptions): Promise<number> {
  const engine = await openEngine(environment, options);
  const wish: Syncing = {
    project: wishesOf(engine, options).project,
    clients: options.to?.flatMap((word) => word.split(',')) ?? [],
    profile: options.profile,
    consents: consentsIn(options),
    connect: options.connect ? { timeoutMs: timeoutOf(options) } : undefined,
  };
  const planned = await reviewWithTrust(engine, wish, options);
  const writes = planned.refusals.length === 0 && !options.dryRun;
  const { review, entry } = writes ? await applySync(engine, wish) : { review: planned, entry: null };

  const { id: _id, ...shown } = review;
  const isRefused = review.refusals.length > 0;
  if (isRefused) {
    const names = formatList(review.unlisted);
    const next = options.connect
      ? `${names} could not be listed. See why: tare list --connect`
      : `Add --connect to list ${names}.`;
    const waitsForTrust = review.refusals.some(({ asks }) => asks);
    warn([
      ...refusalLines(review),
      ...(names && !(options.connect && waitsForTrust) ? [next] : []),
      'Nothing was written.',
    ]);
  }
  if (options.json)
    printJson({
      written: entry !== null,
      ...shown,
      clients: shown.clients.map((client) => ({ ...client, ...sidesJson(client, client) })),
    });
  else if (!isRefused)
    print([
      ...fileLines(review.files, options.dryRun ?? false),
      ...review.clients.flatMap(clientLines),
      ...closingLines(review, options),
    ]);
  if (!isRefused) return EXIT.done;
  return review.unlisted.length > 0 && !review.refusals.some(({ asks }) => asks) ? EXIT.unmeasured : EXIT.usage;
}
