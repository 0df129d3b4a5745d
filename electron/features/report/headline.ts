import { cautionLines } from '../../../shared/budget/unverified.ts';
import { formatPercent, formatRange, formatShort, formatTokens, plural } from '../../../shared/inventory/format.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { formatLastSession, formatUnexpected } from '../../../shared/inventory/last-session.ts';
import { lookupCost, type Weighing } from '../../../shared/totals/totals.ts';

const VERSION_DOUBTS: Partial<Record<Inventory['client']['versionFrom'], string>> = {
  assumed: ', assumed: it is not on the PATH',
  unknown: ', assumed: its version is unknown',
};

export function clientTitle({ client, session }: Inventory): string {
  const assumed = VERSION_DOUBTS[client.versionFrom] ?? '';
  return `${client.title}${client.version && ` (${client.version}${assumed})`}${session === 'headless' ? ', headless' : ''}`;
}

/** What a real session adds to the figures, or what stays unknown without one. */
export function sessionLines({ lastSession, itemNotes }: Inventory): string[] {
  if (!lastSession) return itemNotes?.connector ? [`Connectors are ${itemNotes.connector}.`] : [];
  return [formatLastSession(lastSession, Date.now()), formatUnexpected(lastSession) ?? []].flat();
}

/** What every figure rests on. */
export const basisLines = ({ client, model, counter }: Inventory): string[] => [
  ...(client.unmeasured
    ? ['This release is newer than any that Tare has measured. Check the figures with: tare verify']
    : []),
  `Counter ${counter.id}. ${counter.basis}`,
  ...(model.window === null
    ? ["Tare does not know this model's window. Give its size with --window, such as --window 128K."]
    : []),
];

/** The tools' total in sentences, with all that qualifies it. */
export function headline(inventory: Inventory, weighing: Weighing): string[] {
  const { totals, defers } = weighing;
  const [range, lookup] = [formatRange(totals.upfront, inventory.counter), lookupCost(inventory, weighing)];
  const { model } = inventory;
  const share =
    model.window === null
      ? ''
      : `, ${formatPercent(totals.upfront, model.window)} of the ${formatShort(model.window)} window`;
  return [
    totals.upfront === 0 && totals.unknown > 0
      ? 'What the tools switched on here take is not known yet.'
      : `The ${inventory.unverified ? 'MCP ' : ''}tools switched on here take ${formatTokens(totals.upfront)}${range ? ` (${range})` : ''} in every request${share}.`,
    ...(defers ? [`All loaded, they would take ${formatTokens(totals.loaded)}.`] : []),
    ...(totals.unknown > 0 && totals.upfront > 0
      ? [`That leaves out ${plural(totals.unknown, 'server')} with tokens unknown.`]
      : []),
    ...cautionLines(inventory, weighing),
    ...(weighing.denyList > 0
      ? [`Of that, ${formatTokens(weighing.denyList)} are the rules that auto mode lists in the request.`]
      : []),
    inventory.loadingNote,
    ...(lookup === null
      ? []
      : [`A look-up adds ${formatTokens(lookup)} to the history, and stays there. ${inventory.lookup?.note}`]),
    ...basisLines(inventory),
    ...(inventory.systemPrompt === null
      ? []
      : [`The system prompt takes another ${formatTokens(inventory.systemPrompt)}.`]),
    ...sessionLines(inventory),
  ];
}
