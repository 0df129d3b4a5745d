import type { Change, ChangeOf } from '../changes/change.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { UsageReport } from './usage.ts';

/** Something that may pay. Only the engine can tell whether it does. */
export interface Suggestion {
  id: string;
  title: string;
  detail: string;
  /** The button's label, and what it adds to the draft. A heavy instruction file has no changes, and a `file` to open. */
  action: string;
  changes: Change[];
  file?: string;
  /** No history shows that nothing would be missed, so it is never taken along with the rest. */
  isUnsure?: boolean;
  /** For a cap: the least that it would have kept out of the history's conversations. That is no part of the request. */
  savesLater?: number;
}

export interface AdviceInput {
  /** With the draft made. */
  inventory: Inventory;
  usage: UsageReport;
  /** Ids of tools and items. */
  keep: ReadonlySet<string>;
  /** The modes of Slim that pay. */
  slim: readonly ChangeOf<'slim'>[];
  /** Also what lies beyond the servers' definitions: items, built-ins and results. */
  wholeRequest?: boolean;
  /** Ids of changes that were tried, and cannot be made or would take something in use along. */
  barred?: ReadonlySet<string>;
}
