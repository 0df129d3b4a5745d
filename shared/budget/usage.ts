import { formatAge, plural } from '../inventory/format.ts';

export const USAGE_DAYS = 30;

export interface ToolUse {
  /** As in `Tool.wireName`. */
  wireName: string;
  calls: number;
  /** Milliseconds since 1970. */
  lastUsed: number;
}

/** What a client's own history says of one period. Only names, counts and dates. */
export interface Usage {
  /** The length of the period that was asked for. */
  days: number;
  /** From the oldest record in the period until now, rounded up: at least 1 and at most `days`. */
  coveredDays: number;
  /** What a person typed. At least 1, since a period with none is no history. */
  questions: number;
  /** Requests to the model, subagents' included. */
  requests: number;
  /** Only those that were called. */
  tools: ToolUse[];
}

/** Null is no history, which means unknown and never "unused". */
export interface UsageReport {
  /** Sessions started in the project folder or below it. */
  here: Usage | null;
  everywhere: Usage | null;
  /** Histories that could not be read, each with its file and the cause. */
  warnings: string[];
}

export const usesOf = (usage: Usage): Map<string, ToolUse> => new Map(usage.tools.map((use) => [use.wireName, use]));

export const formatCoverage = (usage: Usage): string =>
  `${plural(usage.coveredDays, 'day')} and ${plural(usage.questions, 'question')}`;

export function formatUse(usage: Usage | null, use: ToolUse | undefined, now: number): string {
  if (!usage) return 'use unknown';
  if (!use) return `never called in ${plural(usage.coveredDays, 'day')}`;
  return `${plural(use.calls, 'call')}, last ${formatAge(use.lastUsed, now)}`;
}
