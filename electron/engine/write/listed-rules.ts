// The cause of a figure that deny rules make larger, and what would save in their place.
import type { Change } from '../../../shared/changes/change.ts';
import { selectionOf } from '../../../shared/changes/selection.ts';
import { formatList, formatTokens } from '../../../shared/inventory/format.ts';
import { weigh } from '../../../shared/totals/totals.ts';
import type { Side } from './side.ts';

const ANY_WAY = 'A whole server that is switched off needs no rule.';

function offerFor(changes: readonly Change[], before: Side): string {
  const named = new Set(changes.map((change) => (change.kind === 'tool' && !change.enabled ? change.server : null)));
  const servers = before.inventory.servers.filter(({ name, starts }) => starts && named.has(name));
  const instead = selectionOf(
    before.inventory,
    servers.map(({ name }): Change => ({ kind: 'server', name, enabled: false })),
  );
  const saving = before.weighing.totals.upfront - weigh(before.inventory, instead, []).totals.upfront;
  if (saving <= 0) return ANY_WAY;
  const names = formatList(servers.map(({ name }) => name));
  return `Switching off all of ${names} instead needs no rule, and saves ${formatTokens(saving)}.`;
}

export function listedRulesSentence(changes: readonly Change[], before: Side, after: Side): string | undefined {
  const added = after.weighing.denyList - before.weighing.denyList;
  const growth = after.weighing.totals.upfront - before.weighing.totals.upfront;
  // Where the rules are the smaller part of a growth, another cause tells it.
  if (added <= 0 || growth < 0 || growth > 2 * added) return undefined;
  const cause = `In auto mode, ${after.inventory.client.title} lists every deny rule in the request, which adds ${formatTokens(added)} here.`;
  return changes.every(({ kind }) => kind === 'item') ? cause : `${cause} ${offerFor(changes, before)}`;
}
