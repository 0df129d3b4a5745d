import { memo, type ReactNode } from 'react';
import { once } from '../../shared/base/once.ts';
import type { Inventory } from '../../shared/inventory/inventory.ts';
import { colourOf } from './colours.ts';

/** More parts than this would be too thin to tell apart. */
const MOST_PARTS = 8;
export const OTHERS_COLOUR = 'var(--series-others)';

/** The first few parts, and the others, which are drawn as one. A single other keeps its own place. */
export function splitParts<Part>(parts: readonly Part[]): [readonly Part[], readonly Part[]] {
  return parts.length > MOST_PARTS + 1 ? [parts.slice(0, MOST_PARTS), parts.slice(MOST_PARTS)] : [parts, []];
}

const partsOf = once((tokensByServer: ReadonlyMap<string | null, number>) => {
  const [first, others] = splitParts([...tokensByServer].filter(([, tokens]) => tokens > 0));
  return { first, rest: others.reduce((sum, [, tokens]) => sum + tokens, 0) };
});

/** A meter's parts as one gradient, so that a switch changes one style. `scale` is the tokens that fill it. */
export function fillOf(
  inventory: Inventory,
  tokensByServer: ReadonlyMap<string | null, number>,
  scale: number,
): string {
  const { first, rest } = partsOf(tokensByServer);
  const parts = first.map(([server, tokens]): [string, number] => [colourOf(inventory, server), tokens]);
  parts.push([OTHERS_COLOUR, rest]);
  let end = 0;
  const stops = parts.map(([colour, tokens]) => {
    end += tokens;
    return `${colour} 0 ${Math.round((end / scale) * 400) / 4}%`;
  });
  return `linear-gradient(to right, ${stops.join(', ')}, transparent 0)`;
}

/** In one colour. */
export function plainFill(colour: string, share: number): string {
  return `linear-gradient(to right, ${colour} 0 ${Math.round(share * 400) / 4}%, transparent 0)`;
}

/** It only pictures a figure that stands beside it. */
export const Meter = memo(function Meter({ fill }: { fill: string }): ReactNode {
  return <span className="meter" style={{ backgroundImage: fill }} />;
});
