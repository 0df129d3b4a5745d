import { type Change, needsEngine } from '../../../shared/changes/change.ts';
import type { Review } from '../../../shared/changes/draft.ts';
import type { EntryChange } from '../../../shared/changes/entry.ts';
import { plural } from '../../../shared/inventory/format.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { hidesNames } from '../../../shared/inventory/slim-settings.ts';
import type { Totals } from '../../../shared/totals/totals.ts';
import { entriesIn } from '../../state/changes.ts';
import { countUnknown, loadedCaveat } from './caveats.ts';

/** What a draft does to the request, as far as that is known. */
export interface Figures {
  changes: number;
  /** Null where the two totals cannot be compared. */
  totals: { before: Totals; after: Totals } | null;
  /** Changes to a tool or server without figures. */
  unknown: number;
}

/** Whether the server weighs something, nothing or an unknown amount, before and after the change. */
function sidesOf(change: EntryChange, inventory: Inventory, review: Review): ('measured' | 'absent' | 'unknown')[] {
  const old = inventory.servers.find(({ name }) => name === change.name);
  const next = review.entries.find(({ server }) => server.name === change.name)?.server;
  const sides = [old, next].map((server) =>
    server?.starts ? (server.measuredAt === null ? 'unknown' : 'measured') : 'absent',
  );
  const uncovers = change.action === 'remove' && old && old.shadows.length > 0 && review.after.unknown > 0;
  return uncovers ? [...sides, 'unknown'] : sides;
}

/** A rule on an operation can take it out of its wrapper, or put it back. */
function regroups({ servers }: Inventory, change: Change): boolean {
  const mode = change.kind === 'autonomy' && servers.find(({ name }) => name === change.server)?.slim?.mode;
  return !!mode && hidesNames(mode);
}

export const waitsForReview = (inventory: Inventory, changes: readonly Change[]): boolean =>
  changes.some((change) => needsEngine(change) || regroups(inventory, change));

/** Only the engine can weigh an entry, Slim, a loading setting or a subagent, so a draft with one has no totals until `review` is there. */
export function figuresOf(
  inventory: Inventory,
  changes: readonly Change[],
  switched: { before: Totals; after: Totals },
  review: Review | null,
): Figures {
  const entries = entriesIn(changes);
  const common = { changes: changes.length, unknown: countUnknown(inventory, changes) };
  if (!review) return { ...common, totals: waitsForReview(inventory, changes) ? null : switched };
  const unknown = entries
    .map((entry) => sidesOf(entry, inventory, review))
    .filter((sides) => sides.includes('unknown'));
  // A server that is counted on one side only would pass for a saving, or for a cost.
  const lopsided = unknown.some((sides) => sides.includes('measured'));
  return { ...common, unknown: common.unknown + unknown.length, totals: lopsided ? null : review };
}

export function caveatsOf(inventory: Inventory, { changes, totals, unknown }: Figures): string {
  const count = plural(unknown, 'change');
  const nothingKnown = unknown === changes && totals?.before.upfront === totals?.after.upfront;
  if (!totals || nothingKnown)
    return unknown > 0 ? `The cost of ${count} is unknown until its server is connected.` : '';
  const sentences = [
    loadedCaveat(inventory, totals.before, totals.after),
    unknown > 0 && `Leaves out ${count} whose cost is unknown.`,
  ];
  return sentences.filter(Boolean).join(' ');
}
