// From a captured turn to Verify's findings, and to what it learns.
import { formatCount, formatList } from '../../../shared/inventory/format.ts';
import { asPresented } from '../../../shared/inventory/wrappers.ts';
import type { KindCheck, ToolCheck, Verification } from '../../../shared/verification.ts';
import { type Counter, counterOf, type Vocabularies } from '../../base/counters/counter.ts';
import type { Pricing } from '../../clients/kit/client.ts';
import { prefixesIn } from '../../clients/kit/rules/candidates.ts';
import type { VerifyAdapter } from '../../clients/kit/verify-adapter.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import { type Lesson, learn, lessonsOn } from '../../engine/stores/learnt.ts';
import { compare } from './compare.ts';
import { compareKinds, isNear, totalOf } from './compare-kinds.ts';
import { type CopiedItems, sentencesOn } from './copied-items.ts';
import { findItems, type Sightings } from './find-items.ts';
import type { Turn } from './job.ts';
import { withRealPaths, withTypicalPaths } from './layout.ts';
import type { ScratchCopy } from './scratch-copy.ts';

export type Findings = Pick<Verification, 'outcome' | 'summary'> & Partial<Verification>;

export interface Evidence {
  verifyAdapter: VerifyAdapter;
  copy: ScratchCopy;
  copied: CopiedItems;
  turn: Turn;
}

/** It counts as the client's own texts are counted, and so sends no text to an endpoint. */
export function estimateOf({ inventory }: PricedReading, vocabularies: Vocabularies): Counter {
  const counter = counterOf(inventory.counter.id, vocabularies, inventory.model.id);
  const count = (text: string): number => counter.scale({ tokens: vocabularies.o200k(text), chars: text.length });
  return { ...counter, basis: 'by size', count };
}

const counted = (count: number, one: string, many: string): string => `${count} ${count === 1 ? one : many}`;

function conclusion(title: string, tools: ToolCheck[], kinds: KindCheck[], unlisted: string[]): Findings {
  const of = (result: ToolCheck['result']): number => tools.filter((tool) => tool.result === result).length;
  const failed = kinds.filter(({ result }) => result === 'differs');
  if (failed.length > 0) {
    const others = failed
      .filter(({ kind }) => kind !== 'builtins' && kind !== 'mcp')
      .map(({ kind, title }) => (kind === 'prompt' ? 'system prompt' : title.toLowerCase()));
    const parts = [
      of('off-yet-sent') > 0 && `${counted(of('off-yet-sent'), 'tool is', 'tools are')} off yet still sent`,
      of('differs') > 0 && counted(of('differs'), 'tool differs', 'tools differ'),
      others.length > 0 && `the request differs in its ${formatList(others, Infinity)}`,
    ];
    return { outcome: 'differs', summary: `${title} sends something else: ${parts.filter(Boolean).join(', and ')}.` };
  }
  const learnt =
    of('learnt') > 0 ? ` Tare has learnt ${counted(of('learnt'), 'built-in', 'built-ins')} of this version.` : '';
  const unseen = of('unseen') > 0 ? ` (${of('unseen')} more could not be checked)` : '';
  const matching = counted(of('match'), 'tool matches', 'tools match') + unseen;
  const request = totalOf(kinds);
  const whole = isNear(request)
    ? ''
    : ` Its own text is worded otherwise here, so the request has ${formatCount(request.sent)} tokens where Tare had ${formatCount(request.expected)}.`;
  if (unlisted.length === 0)
    return { outcome: 'matches', summary: `${title} sends what Tare says: ${matching}.${whole}${learnt}` };
  const summary = `${matching}, but the tools of ${unlisted.join(', ')} are not known. Connect them first.${learnt}`;
  return { outcome: 'incomplete', summary };
}

/** The built-ins whose list is not the one that Tare priced, so that their own size cannot be told. */
function withOtherLists({ unseen }: CopiedItems, { of, strangers }: Sightings): string[] {
  const moved = [...of].flatMap(([one, sighting]) => {
    const isAsSaid = !one.isStandIn && !sighting === !one.item.upfront;
    return isAsSaid ? [] : [one.item.inTool?.name, sighting?.within];
  });
  const names = [...moved, ...unseen.map(({ inTool }) => inTool?.name), ...strangers.map(({ within }) => within)];
  return names.filter((name) => name !== undefined);
}

/** Before any lesson, in tokens of o200k or in characters. */
function shippedPricing(priced: PricedReading, counter: string, vocabularies: Vocabularies): Pricing {
  const [model, window] = [priced.inventory.model.id, priced.wholeWindow];
  return priced.setup.price({ model, window, counter: counterOf(counter, vocabularies), listings: priced.presented });
}

/** A lesson keeps what Tare had, so that it never freezes one project's list of items. */
function withBasis(lessons: Lesson[], pricings: Pricing[]): Lesson[] {
  return lessons.map((lesson) => {
    const [tokens, chars] = pricings.map(({ tools }) => {
      const tool = tools.find(({ server, name }) => server === null && name === lesson.name);
      return (lesson.variant === null ? tool : tool?.variants?.[lesson.variant])?.tokens;
    });
    return lesson.form === 'whole' && tokens && chars ? { ...lesson, against: { tokens, chars } } : lesson;
  });
}

export async function judge(engine: Engine, priced: PricedReading, evidence: Evidence): Promise<Findings> {
  const { verifyAdapter, copy, copied, turn } = evidence;
  const { site, setup, maskListed } = priced;
  const inventory = asPresented(priced.inventory);
  const { client, model, servers } = priced.inventory;
  const { dataDir } = engine.environment;
  const release = { client: client.id, version: client.version, model: model.id, circumstances: priced.circumstances };
  const sent = {
    ...turn,
    tools: turn.tools.map(({ name, json }) => ({ name, json: withTypicalPaths(json, copy) })),
    text: withRealPaths(turn.text, copy, site),
  };
  const sightings = findItems(copied.awaited, sent, verifyAdapter.entries);
  const atypical = [...(copy.atypical ?? []), ...withOtherLists(copied, sightings)];
  const listing = new Map<string, number>();
  for (const { inTool } of inventory.items) if (inTool) listing.set(inTool.name, (listing.get(inTool.name) ?? 1) + 1);

  const { tools, kinds, lessons } = await engine.tokenizer.counting((vocabularies) => {
    const counter = counterOf(inventory.counter.id, vocabularies, model.id);
    const { o200k } = vocabularies;
    const prefixOf = prefixesIn(setup);
    const { checks, lessons } = compare({ inventory, turn: sent, counter, atypical, listing, o200k, prefixOf });
    const shipped = ['o200k', 'chars:1'].map((id) => shippedPricing(priced, id, vocabularies));
    const reworded =
      shipped[0]?.measuredOn !== client.version || [...lessons, ...(lessonsOn(dataDir, release) ?? [])].length > 0;
    const run = { reworded, otherPrompt: copy.otherPrompt ?? false, estimate: estimateOf(priced, vocabularies) };
    const kinds = compareKinds({ ...run, inventory, copied, sightings, tools: checks, text: sent.text, counter });
    return { tools: checks, kinds, lessons: withBasis(lessons, shipped) };
  });
  learn(dataDir, release, lessons);

  const unknown = servers.filter(({ measuredAt }) => measuredAt === null);
  const unlisted = unknown.filter(({ starts }) => starts).map(({ name }) => name);
  const idle = unknown.filter(({ starts }) => !starts).map(({ name }) => name);
  const samePrompt = !copy.otherPrompt && isNear({ expected: inventory.systemPrompt ?? 0, sent: copied.systemPrompt });
  const unseen = [
    ...(copy.unseen ?? []),
    ...(idle.length > 0 ? [`The tools of ${idle.join(', ')}: off, and never listed.`] : []),
    ...sentencesOn(copied.unseen),
    ...(samePrompt ? [] : ['Your own system prompt, since the copy lacks something that changes it.']),
  ].map(maskListed);
  return {
    ...conclusion(client.title, tools, kinds, unlisted),
    tools,
    request: totalOf(kinds),
    kinds,
    unlisted,
    unseen,
  };
}
