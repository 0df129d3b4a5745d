// A server's hints as a whole: one for each cause, however many tools share it.
import { groupedBy } from '../../base/collections.ts';
import type { Mask } from '../../base/secrets.ts';
import type { RawTool } from '../../mcp/protocol/listing.ts';
import { authorHints, type Cause, LEAN_TOKENS, treatmentHint } from './author-hints.ts';
import type { ClientPrice } from './client-price.ts';
import { type Count, sumOf } from './tool-sizes.ts';

/** Tare's own words alone, with nothing of the server's in them. */
const ADVICE: Record<Cause, string> = {
  'heavy-description': `Shorten long descriptions to about ${LEAN_TOKENS} tokens each.`,
  'heavy-definitions': `Shorten the $defs that are in use to about ${LEAN_TOKENS} tokens a tool.`,
  'heavy-parameter': `Shorten heavy parameters to about ${LEAN_TOKENS} tokens each.`,
  'unused-definitions': 'Give each tool only the $defs that it refers to.',
  'idle-keywords': 'Leave out $schema, and titles that repeat a name.',
  'repeated-text': 'Move sentences that many tools repeat into the instructions.',
  'empty-first-line': 'Say more than the name in the first line, which is all that a catalog shows.',
  'vague-name': 'Choose names that can be picked from a list of names.',
};

export interface Advice {
  cause: Cause;
  text: string;
  saves: number;
  /** The one that would save most is first. */
  tools: { name: string; parameter?: string; saves: number }[];
}

export interface RankedHints {
  advice: Advice[];
  /** The same by tool, in the server's order, with what each client does to it. */
  hints: { tool: string; hints: string[]; saves: number }[];
}

const bySaving = (one: { saves: number }, other: { saves: number }): number => other.saves - one.saves;
const savingOf = (hints: readonly { saves: number }[]): number => sumOf(hints.map(({ saves }) => saves));

export function rankedHints(
  tools: readonly RawTool[],
  byClient: readonly ClientPrice[],
  count: Count,
  mask: Mask,
): RankedHints {
  const hintsOf = authorHints(tools, count);
  const all = tools.flatMap((tool) => hintsOf(tool).map((hint) => ({ ...hint, tool: mask(tool.name) })));
  const advice = [...groupedBy(all, ({ cause }) => cause)].map(([cause, hints]) => ({
    cause,
    text: ADVICE[cause],
    saves: savingOf(hints),
    tools: hints
      .toSorted(bySaving)
      .map(({ tool, parameter, saves }) => ({ name: tool, parameter: parameter && mask(parameter), saves })),
  }));
  const treated = byClient.flatMap(({ title, treatments }) =>
    treatments.map((treatment) => ({ tool: treatment.tool, text: treatmentHint(title, treatment), saves: 0 })),
  );
  const hints = [...groupedBy([...all, ...treated], ({ tool }) => tool)].map(([tool, own]) => ({
    tool,
    hints: own.map(({ text }) => mask(text)),
    saves: savingOf(own),
  }));
  // A heavy part that other advice takes away needs no line of its own.
  const isLeft = ({ cause, saves }: Advice): boolean => saves > 0 || !cause.startsWith('heavy-');
  return { advice: advice.filter(isLeft).sort(bySaving), hints };
}
