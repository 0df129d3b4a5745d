// A rule on a wrapper must not lapse when its operations get their own names back, as under a hook or in doubt.

import type { RawTool } from '../mcp/protocol/listing.ts';
import { hintsOf } from '../mcp/protocol/mcp-tools.ts';
import type { ToolRules } from './presentation.ts';
import { type Homes, mergedHints } from './wrapping.ts';

export interface Held {
  /** Their wrapper is denied, and takes them along. */
  denied: Set<string>;
  /** Their wrapper asks, and under their own names they might not. They are reached through it or not at all. */
  guarded: Set<string>;
}

/** Only a rule for the operation itself says otherwise. `mayWrap` leaves out those that no wrapper ever had. */
export function heldByWrappers(homes: Homes, mayWrap: (tool: RawTool) => boolean, rules: ToolRules): Held {
  const read = rules.doubted ?? rules;
  const held: Held = { denied: new Set(), guarded: new Set() };
  for (const [wrapper, members] of homes) {
    if (!read.isNamed(wrapper)) continue;
    const tools = members.filter(
      (tool) => mayWrap(tool) && !read.isNamed(tool.name) && !read.isCalledByHook?.(tool.name),
    );
    if (read.isOff(wrapper)) {
      for (const { name } of tools) held.denied.add(name);
    } else if (read.autonomyOf(wrapper, mergedHints(tools)) !== 'runs') {
      // A rule that was not read may let any of them run.
      const isUnsure = rules.doubted !== undefined || rules.isPartial?.();
      for (const tool of tools)
        if (isUnsure || read.autonomyOf(tool.name, hintsOf(tool)) === 'runs') held.guarded.add(tool.name);
    }
  }
  return held;
}
