import { once } from '../base/once.ts';
import { formatAge, formatShort, formatTokens, plural } from '../inventory/format.ts';
import type { Inventory, Tool } from '../inventory/inventory.ts';
import { descendantsOf, type Item, type ItemKind } from '../inventory/items.ts';
import { toolsOf } from '../inventory/tool-index.ts';

export const USAGE_DAYS = 30;
export const DAY_MS = 86_400_000;

/** The least history in which a tool with no call counts as unused. */
export const EVIDENCE = { days: 7, activeDays: 3, questions: 20 };

/** What a tool's results have added to conversations. The tokens are an estimate from their size. */
export interface Results {
  count: number;
  tokens: number;
  largest: number;
}

export interface ToolUse {
  /** As in `Tool.wireName`. An item's use goes by its id. */
  wireName: string;
  calls: number;
  /** Milliseconds since 1970. */
  lastUsed: number;
  /** Absent where the history has none. */
  results?: Results;
}

/** What a client's own history says of one period. Only names, counts and dates. */
export interface Usage {
  /** The length of the period that was asked for. */
  days: number;
  /** From the oldest record in the period until now, rounded up: at least 1 and at most `days`. */
  coveredDays: number;
  /** What a person typed. At least 1, since a period with none is no history. */
  questions: number;
  /** The questions of each 24 hours, the latest first. */
  questionsByDay: number[];
  /** Requests to the model, subagents' included. */
  requests: number;
  /** Only those that were called. */
  tools: ToolUse[];
  /** The kinds of item whose every use this history shows. That of any other is unknown, short of a call. */
  itemKinds?: readonly ItemKind[];
  /** Tools and items that came or were switched on within the period, each with the whole days since. */
  newcomers?: [wireName: string, days: number][];
  /** The titles of the clients whose histories stand in for one that has none. */
  borrowedFrom?: string[];
}

/** Null is no history, which means unknown and never "unused". */
export interface UsageReport {
  /** Sessions started in the project folder or below it. */
  here: Usage | null;
  everywhere: Usage | null;
  /** Histories that could not be read, each with its file and the cause. */
  warnings: string[];
}

/** Several uses as one, under this name. */
export function joinedUse(wireName: string, uses: readonly ToolUse[]): ToolUse {
  const results = { count: 0, tokens: 0, largest: 0 };
  for (const { count, tokens, largest } of uses.flatMap((use) => use.results ?? [])) {
    results.count += count;
    results.tokens += tokens;
    results.largest = Math.max(results.largest, largest);
  }
  return {
    wireName,
    calls: uses.reduce((sum, { calls }) => sum + calls, 0),
    lastUsed: Math.max(...uses.map(({ lastUsed }) => lastUsed)),
    ...(results.count > 0 && { results }),
  };
}

export const usesOf = once(
  (usage: Usage): ReadonlyMap<string, ToolUse> => new Map(usage.tools.map((use) => [use.wireName, use])),
);

export type Named = Pick<Tool, 'wireName'>;

export const callsOf = (usage: Usage | null | undefined, tools: readonly Named[]): number =>
  usage ? tools.reduce((sum, { wireName }) => sum + (usesOf(usage).get(wireName)?.calls ?? 0), 0) : 0;

/** The names that an item's use goes by, for `callsOf` and `exposureOf`: its own, and those of all that it brings. */
export function namesOfItem(inventory: Inventory, item: Item): Named[] {
  const servers = inventory.servers.filter(({ parent }) => parent === item.id);
  return [
    ...[item, ...descendantsOf(inventory, item)].map(({ id }) => ({ wireName: id })),
    ...servers.flatMap(({ name }) => toolsOf(inventory, name)),
  ];
}

const newcomersOf = once(({ newcomers }: Usage) => new Map(newcomers));

/** The part of a history in which a tool could have been called. */
export interface Exposure extends Pick<Usage, 'coveredDays' | 'questions'> {
  /** The tool came after the history began. */
  isNew: boolean;
  /** It is long enough for no call to mean unused. */
  telling: boolean;
}

/** Of several tools, the newest one's. */
export function exposureOf(usage: Usage, tools: readonly Named[]): Exposure {
  const ages = newcomersOf(usage);
  const coveredDays = tools.reduce(
    (least, { wireName }) => Math.min(least, ages.get(wireName) ?? least),
    usage.coveredDays,
  );
  const isNew = coveredDays < usage.coveredDays;
  const active = usage.questionsByDay.slice(0, isNew ? coveredDays : undefined).filter((count) => count > 0);
  const questions = active.reduce((sum, count) => sum + count, 0);
  const telling =
    coveredDays >= EVIDENCE.days && active.length >= EVIDENCE.activeDays && questions >= EVIDENCE.questions;
  return { coveredDays, questions, isNew, telling };
}

export const formatCoverage = ({ coveredDays, questions }: Pick<Usage, 'coveredDays' | 'questions'>): string =>
  `${plural(coveredDays, 'day')} and ${plural(questions, 'question')}`;

/** Follows the subject of a sentence. */
export const hadNoCall = (coverage: Parameters<typeof formatCoverage>[0]): string =>
  ` had no call in ${formatCoverage(coverage)}.`;

export function formatUse(usage: Usage | null, wireName: string, now: number): string {
  if (!usage) return 'use unknown';
  const use = usesOf(usage).get(wireName);
  if (use) return `${plural(use.calls, 'call')}, last ${formatAge(use.lastUsed, now)}`;
  const { coveredDays, isNew, telling } = exposureOf(usage, [{ wireName }]);
  if (isNew && !telling) return 'new, not called yet';
  return `never called in ${plural(coveredDays, 'day')}`;
}

/** "results ~48.2 K tokens, the largest ~9.1 K" */
export function formatResults({ count, tokens, largest }: Results): string {
  const all = `${count === 1 ? 'result' : 'results'} ${formatTokens(tokens)}`;
  return count === 1 ? all : `${all}, the largest ~${formatShort(largest)}`;
}
