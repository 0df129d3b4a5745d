// The sizes of Codex's own wording around its items. `npm run measure -- codex/items` writes them.
import type { Size } from '../../../base/counters/counter.ts';
import { isFor } from '../models.ts';
import MEASURED from './measured.json' with { type: 'json' };

/** The listing of skills, without its lines. */
export interface ListingFrame extends Size {
  /** The bytes before the first line, which decide how much of the budget a table of folders takes. */
  lead: number;
}

/** A listing gives each path in full, or from an alias for its folder. */
export type ListingFrames = Record<'absolute' | 'aliased', ListingFrame>;

export const SANDBOXES = ['read-only', 'workspace-write', 'danger-full-access'] as const;

export interface Shipped {
  /** The models that share these sizes. */
  variant: string;
  /** The part of the measured system prompt that `model_instructions_file` replaces. */
  basePrompt: Size;
  /** The part of it that lists the bundled skills. */
  bundledListing: Size;
  /** The part of it that says what the model may do, by `sandbox_mode` and by whether Codex ever asks. */
  permissions: Record<(typeof SANDBOXES)[number], Record<'asks' | 'never', Size>>;
  /** The size of each bundled skill's description. */
  skills: (Size & { name: string })[];
  frames: Record<'described' | 'bare', ListingFrames>;
  pluginNote?: Size;
  /** Around the summary, without the path of the memories' folder. */
  memories: Size & { paths: number };
  /** Missing where the model has to search for the tool that starts a subagent. */
  roles?: {
    tool: string;
    frame: Size;
    builtin: (Size & { name: string })[];
    /** The sentence on a role's fixed settings, without their values. */
    locks: Record<'model' | 'effort' | 'both', Size>;
  };
}

export function shippedFor(model: string | null): Shipped {
  const all: Shipped[] = MEASURED;
  const shipped = all.find(isFor(model));
  if (!shipped) throw new Error("The sizes of Codex's items lack a model. Regenerate them with `npm run measure`.");
  return shipped;
}
