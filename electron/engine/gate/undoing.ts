// The gate for Undo and Redo, which write what the journal holds and plan nothing anew.
import type { ToolRef } from '../../../shared/inventory/inventory.ts';
import { ITEM_KINDS, itemId } from '../../../shared/inventory/items.ts';
import { groupedBy, memoized } from '../../base/collections.ts';
import type { Setup } from '../../clients/kit/client.ts';
import { anyToolOf } from '../../clients/kit/rules/candidates.ts';
import { keyOf } from '../../files/edits/edits.ts';
import type { Entry, Topic } from '../../files/journal.ts';
import type { PlannedFile } from '../../files/planned-file.ts';
import type { Who } from '../changes/handler.ts';
import { readingWith } from '../plan/stage.ts';
import type { Engine, PricedReading } from '../read/engine.ts';
import { type Target, targetOf } from '../read/target.ts';
import { breachesOf, exposuresOf } from './breaches.ts';
import { type Drift, type Intent, loosens } from './drift.ts';
import { isWholeServer, SERVER_SWITCH, topicsIn } from './topics.ts';

export function targetOfEntry(engine: Engine, { client, about }: Entry, project: string): Target {
  const choices = { clientVersion: about?.version || undefined, startsNothing: true };
  return { ...targetOf(engine.environment, project, client, choices), rowless: true };
}

/** The entry as each of its other clients has it. */
export const forOtherClients = (entry: Entry): Entry[] =>
  (entry.about?.clients ?? []).map(({ client, version }) => ({
    ...entry,
    client,
    about: { projects: [], ...entry.about, version },
  }));

/** It may loosen only what its change named. One of release 0.1.0 does not say what that was. */
function intentOfEntry({ about }: Entry, { setup, inventory }: PricedReading, after: Setup): Intent {
  const client = inventory.client.id;
  const topics = about?.topics;
  const servers = new Set([null, ...[...setup.servers, ...after.servers].map(({ name }) => name)]);
  if (!topics) return { allows: () => true, servers, consents: [] };
  const named = new Set(topics.map(({ server }) => server));
  const whole = new Set(topics.filter(({ tool }) => tool === undefined).map(({ server }) => server));
  const rules = new Set(
    topics.flatMap(({ server = null, tool }) => (tool ? setup.ruleName({ server, name: tool }) : [])),
  );
  const fixed = new Set<ToolRef>(inventory.tools.filter((tool) => tool.fixed));
  // One rule may have stood for all of a server's tools, and so for those that have come since.
  const opensUp = memoized(
    (server: string): boolean => !!setup.verdict(anyToolOf(server)).offBy && !after.verdict(anyToolOf(server)).offBy,
  );
  // An item's switch may be a rule for its name, as the argument of a built-in.
  const settings = new Set(topics.map(({ setting }) => setting));
  const isOfItem = ({ tool, pattern: name }: Drift): boolean =>
    tool.server === null && !!name && ITEM_KINDS.some((kind) => settings.has(keyOf([client, itemId({ kind, name })])));
  const allows = (drift: Drift, who: Who): boolean => {
    const { tool, kind } = drift;
    if (!loosens(drift) || (fixed.has(tool) && kind !== 'looser')) return true;
    if (isOfItem(drift) || whole.has(tool.server) || rules.has(setup.ruleName(tool))) return true;
    return named.has(tool.server) && (who === 'teammate' || (tool.server !== null && opensUp(tool.server)));
  };
  return { allows, servers, consents: [] };
}

/** Why these files may not be written, if so. An undo only puts back what stood in a file, so it is not searched for secrets. */
export function breachOfReversal(
  entry: Entry,
  readings: readonly PricedReading[],
  files: PlannedFile[],
): string | undefined {
  return readings.flatMap((before) => {
    const outcome = { files, after: readingWith(files)(before) };
    return [
      ...(entry.undone ? exposuresOf(before, outcome) : []),
      ...breachesOf(before, outcome, intentOfEntry(entry, before, outcome.after.setup)),
    ];
  })[0]?.cause;
}

/** How a topic stands, as far as its change decided that. */
function standingOf(topic: Topic, setup: Setup): string {
  const { server, tool, setting } = topic;
  if (server === undefined) return '';
  const entry = setup.servers.find(({ name }) => name === server);
  const subject = tool === undefined ? isWholeServer(topic) && server && anyToolOf(server) : { server, name: tool };
  const verdict = subject ? setup.verdict(subject) : undefined;
  const isOff = setting === SERVER_SWITCH ? !!entry?.offBy : !!verdict?.offBy;
  return keyOf([!!entry, isOff, isOff ? null : verdict?.autonomy]);
}

/** Those of the entries whose own work these files would change, in whichever client and project reads them. */
export async function overruledBy(engine: Engine, files: PlannedFile[], entries: readonly Entry[]): Promise<Entry[]> {
  const asked = entries
    .flatMap((entry) => [entry, ...forOtherClients(entry)])
    .flatMap((entry) =>
      topicsIn(entry)
        .filter(({ server }) => server !== undefined)
        .map((topic) => ({ entry, topic, project: topic.project ?? entry.project })),
    );
  const overruled = new Set<string>();
  const byTarget = groupedBy(asked, ({ entry, project }) => keyOf([entry.client, entry.about?.version, project]));
  for (const group of byTarget.values()) {
    const [first] = group;
    if (!first || !engine.siteOf(first.project).files.exists(first.project)) continue;
    const before = await engine.read(targetOfEntry(engine, first.entry, first.project));
    const after = readingWith(files)(before);
    for (const { entry, topic } of group)
      if (standingOf(topic, before.setup) !== standingOf(topic, after.setup)) overruled.add(entry.id);
  }
  return entries.filter((entry) => overruled.has(entry.id));
}
