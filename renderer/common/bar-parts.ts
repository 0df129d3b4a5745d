// The request as the parts of a bar, the same on every page.
import type { TotalName } from '../../shared/budget/budget.ts';
import { plural } from '../../shared/inventory/format.ts';
import { requestParts } from '../../shared/totals/parts.ts';
import type { Share, Totals } from '../../shared/totals/totals.ts';
import { colourOf, colourOfPart } from '../parts/colours.ts';
import { OTHERS_COLOUR, splitParts } from '../parts/meter.tsx';
import type { DraftedInventory } from '../state/drafted-inventory.ts';
import type { ShownFigure } from '../state/figure.ts';
import { serverTitle } from './server-status.tsx';

export interface BarPart {
  key: string;
  title: string;
  colour: string;
  tokens: number;
}

interface Ranked extends BarPart {
  of: 'mcp' | 'builtins' | 'rest';
  /** As the files stand, so that the parts shrink in place as switches move. */
  weight: number;
}

type Measure = keyof Share;

export const sumOf = (parts: readonly BarPart[]): number => parts.reduce((sum, { tokens }) => sum + tokens, 0);

export const requestWith = (totals: Totals, measure: Measure): number =>
  totals.request - totals.upfront + totals[measure];

const heaviestFirst = (one: Ranked, other: Ranked): number => other.weight - one.weight;

function byServer({ inventory, saved }: DraftedInventory, { shares }: ShownFigure, measure: Measure): Ranked[] {
  const all = [...new Set([...saved.shares.keys(), ...shares.keys()])].map(
    (server): Ranked => ({
      key: JSON.stringify(server),
      title: serverTitle(server),
      colour: colourOf(inventory, server),
      tokens: shares.get(server)?.[measure] ?? 0,
      of: server === null ? 'builtins' : 'mcp',
      weight: saved.shares.get(server)?.[measure] ?? 0,
    }),
  );
  const counted = all.filter(({ tokens, weight }) => tokens + weight > 0).sort(heaviestFirst);
  const [first, others] = splitParts(counted.filter(({ of }) => of === 'mcp'));
  const title = plural(others.length, 'more server');
  const rest: Ranked = { key: 'others', title, colour: OTHERS_COLOUR, tokens: sumOf(others), of: 'mcp', weight: 0 };
  return [...counted.filter(({ of }) => of === 'builtins'), ...first, ...(others.length > 0 ? [rest] : [])];
}

function byKind({ inventory, saved }: DraftedInventory, { parts, after }: ShownFigure, measure: Measure): Ranked[] {
  const before = requestParts(inventory, saved);
  const loaded: Record<string, number> = { mcp: after.mcpLoaded, builtins: after.loaded - after.mcpLoaded };
  return [...new Map([...before, ...parts].map((part) => [part.kind, part])).values()].map(({ kind, title }) => {
    const [tokens = 0, weight = 0] = [parts, before].map((all) => all.find((part) => part.kind === kind)?.tokens);
    return {
      key: kind,
      title,
      colour: colourOfPart(kind),
      tokens: (measure === 'loaded' ? loaded[kind] : undefined) ?? tokens,
      of: kind === 'mcp' || kind === 'builtins' ? kind : 'rest',
      weight: kind === 'prompt' ? -1 : weight,
    };
  });
}

/** By kind, and the tools by server where they are most of it. What a budget for `total` leaves out comes first. */
export function barParts(
  drafted: DraftedInventory,
  figure: ShownFigure,
  measure: Measure,
  total: TotalName = 'request',
): BarPart[] {
  const { totals } = drafted.saved;
  const kinds = byKind(drafted, figure, measure);
  const isMostlyTools = totals[measure] * 2 > requestWith(totals, measure);
  const parts = isMostlyTools
    ? [...byServer(drafted, figure, measure), ...kinds.filter(({ of }) => of === 'rest')]
    : kinds;
  const isCounted = ({ of }: Ranked): boolean =>
    total === 'request' || of === 'mcp' || (of === 'builtins' && !total.startsWith('mcp'));
  return parts.sort((one, other) => Number(isCounted(one)) - Number(isCounted(other)) || heaviestFirst(one, other));
}
