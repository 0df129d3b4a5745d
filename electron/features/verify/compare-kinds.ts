// Holds a request against Tare's figures, kind by kind. The rows add up to the whole request on both sides.
import { selectionOf } from '../../../shared/changes/selection.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { ITEM_KINDS, ITEM_LABELS, type ItemKind } from '../../../shared/inventory/items.ts';
import { weigh } from '../../../shared/totals/totals.ts';
import type { Figures, ItemFault, KindCheck, ToolCheck } from '../../../shared/verification.ts';
import type { Counter } from '../../base/counters/counter.ts';
import { tokensIn } from '../../clients/kit/item-source.ts';
import { isFailure } from './compare.ts';
import type { Awaited, CopiedItems } from './copied-items.ts';
import type { Sighting, Sightings } from './find-items.ts';

export interface KindComparing {
  inventory: Inventory;
  copied: CopiedItems;
  sightings: Sightings;
  tools: ToolCheck[];
  /** The system prompt and the messages. */
  text: string;
  counter: Counter;
  /** Counts a text as the client's own are, of which Tare has only the size. */
  estimate: Counter;
  /** The client is not the release that Tare measured, so its own text may be another. */
  reworded: boolean;
  otherPrompt: boolean;
}

interface Found extends Figures {
  kind: ItemKind;
  /** The client ships it, or may. */
  isShipped: boolean;
  within?: string;
  fault?: ItemFault;
}

const sumOf = <Part>(parts: readonly Part[], figure: (part: Part) => number): number =>
  parts.reduce((sum, part) => sum + figure(part), 0);

export const totalOf = (parts: readonly Figures[]): Figures => ({
  expected: sumOf(parts, ({ expected }) => expected),
  sent: sumOf(parts, ({ sent }) => sent),
});

export const isNear = ({ expected, sent }: Figures, whole = sent): boolean =>
  Math.abs(expected - sent) <= Math.max(15, 0.02 * whole);

function faultOf({ item }: Awaited, sighting: Sighting | null, figures: Figures): ItemFault | undefined {
  const { name, enabled } = item;
  if (sighting && !enabled) return { name, result: 'off-yet-sent', note: 'off, yet sent' };
  if (!sighting && figures.expected > 0) return { name, result: 'missing', note: 'on, yet not in the request' };
  const note = `${figures.sent} tokens, where Tare had ${figures.expected}`;
  return isNear(figures) ? undefined : { name, result: 'differs', note };
}

function foundIn({ sightings, counter, estimate }: KindComparing): Found[] {
  const known = [...sightings.of].flatMap(([one, sighting]): Found[] => {
    const { kind, source, upfront, inTool } = one.item;
    if (one.isStandIn) return [];
    const sent = sighting ? tokensIn(sighting.pieces, source || sighting === one ? counter : estimate) : 0;
    // A part that stands in a built-in, apart from the rest, is checked with that built-in.
    const figures = { expected: (upfront ?? 0) - (one.within ? 0 : (inTool?.tokens ?? 0)), sent };
    const within = one.within ?? sighting?.within;
    return [{ ...figures, kind, isShipped: source === null, within, fault: faultOf(one, sighting, figures) }];
  });
  const strangers = sightings.strangers.map(({ kind, name, pieces, within }): Found => {
    const fault: ItemFault = { name, result: 'differs', note: 'sent, and new to Tare' };
    return { kind, isShipped: true, within, expected: 0, sent: tokensIn(pieces, estimate), fault };
  });
  return [...known, ...strangers];
}

function itemRow(kind: ItemKind, found: Found[], reworded: boolean): KindCheck {
  const strict = found.filter(({ isShipped, fault }) => !(reworded && isShipped) || fault?.result === 'off-yet-sent');
  const faults = strict.flatMap(({ fault }) => fault ?? []);
  const fails = faults.some(({ result }) => result !== 'differs') || !isNear(totalOf(strict));
  const figures = totalOf(found);
  const result = fails ? 'differs' : isNear(figures) ? 'match' : 'reworded';
  return { kind, title: ITEM_LABELS[kind].title, ...figures, result, faults: fails ? faults : [] };
}

/** Each tool has had its own verdict. */
function toolRow(kind: 'builtins' | 'mcp', title: string, checks: ToolCheck[], listed: Figures): KindCheck {
  const figures = {
    expected: sumOf(checks, ({ expected }) => expected.tokens) - listed.expected,
    sent: sumOf(checks, ({ sent }) => sent.tokens) - listed.sent,
  };
  const result = checks.some(isFailure) ? 'differs' : isNear(figures) ? 'match' : 'reworded';
  return { kind, title, ...figures, result, faults: [] };
}

/** All of the text that no other row has. */
function restOf({ inventory, copied, sightings, tools, text, estimate }: KindComparing): Figures {
  const { upfront } = weigh(inventory, selectionOf(inventory)).totals;
  const unfindable = copied.awaited.filter((one) => !sightings.of.has(one));
  const inText = (isStandIn: boolean): number =>
    sumOf(
      unfindable.filter((one) => one.isStandIn === isStandIn),
      ({ item }) => (item.upfront ?? 0) - (item.inTool?.tokens ?? 0),
    );
  const sighted = [...sightings.of.values(), ...sightings.strangers];
  const ofItems = sumOf(sighted, (one) => (one && !one.within ? tokensIn(one.pieces, estimate) : 0));
  const ofLines = sumOf(tools, ({ sent }) => (sent.presence === 'line' ? sent.tokens : 0));
  return {
    expected: upfront - sumOf(tools, ({ expected }) => expected.tokens) + copied.systemPrompt + inText(false),
    // The model's template adds its wording after the request has left.
    sent: estimate.count(text) + (estimate.template?.fixed ?? 0) - ofItems - ofLines - inText(true),
  };
}

export function compareKinds(comparing: KindComparing): KindCheck[] {
  const { tools, reworded, otherPrompt } = comparing;
  const found = foundIn(comparing);
  const [builtins, served] = [true, false].map((own) => tools.filter(({ server }) => (server === null) === own));
  const rows = [
    toolRow('builtins', 'Built-in tools', builtins ?? [], totalOf(found.filter(({ within }) => within))),
    toolRow('mcp', 'MCP tools', served ?? [], totalOf([])),
    ...ITEM_KINDS.map((kind) =>
      itemRow(
        kind,
        found.filter((one) => one.kind === kind),
        reworded,
      ),
    ),
  ];
  const rest = restOf(comparing);
  // It names the folders, the machine and the day, and takes up each other row's rounding.
  const isFine = isNear(rest, totalOf([...rows, rest]).sent);
  const result = isFine ? 'match' : reworded || otherPrompt ? 'reworded' : 'differs';
  const prompt: KindCheck = { kind: 'prompt', title: 'System prompt and the rest', ...rest, result, faults: [] };
  return [...rows, prompt].filter(({ expected, sent, result }) => expected > 0 || sent > 0 || result !== 'match');
}
