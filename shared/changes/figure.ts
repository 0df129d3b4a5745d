import type { ItemStanding } from '../totals/items.ts';
import type { RequestPart } from '../totals/parts.ts';
import type { Share, Totals } from '../totals/totals.ts';

/** What some changes do to the request, by a fresh reading of the files that they would write. */
export interface Figure {
  before: Totals;
  after: Totals;
  /** Of the whole request, and negative where that grows. Null where the two totals do not tell. */
  saving: number | null;
  /** What the saving leaves out, or why there is none, in a sentence. */
  caveat: string | null;
  /** A sentence for each large side effect, which names its cause. */
  causes: string[];
  /** The rest of `after`'s weighing, for drawing it. */
  drawn: {
    shares: [server: string | null, Share][];
    defers: boolean;
    parts: RequestPart[];
    /** Only those that differ from `before`. */
    items: [id: string, ItemStanding][];
  };
}

/** Changes that could join a draft. `before` has the draft in it already. */
export interface AlternativeFigure extends Figure {
  /** Some of them cannot be made as they stand, so `after` is not to be relied on. */
  blocked: boolean;
}
