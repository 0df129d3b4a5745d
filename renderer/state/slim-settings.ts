import type { Change } from '../../shared/changes/change.ts';
import type { SlimChange, SlimEdits } from '../../shared/changes/slim.ts';
import type { Server } from '../../shared/inventory/inventory.ts';
import { capField } from '../../shared/inventory/result-cap.ts';
import type { SlimMode } from '../../shared/inventory/slim-settings.ts';

export const MODE_TITLES: Record<SlimMode, string> = {
  off: 'Off',
  trim: 'Trim',
  brief: 'Brief',
  group: 'Group',
  search: 'Search',
};

export const MODE_SUMMARIES: Record<SlimMode, string> = {
  off: 'The tools as the server sends them.',
  trim: 'The same tools, less what says nothing.',
  brief: 'Every tool by its name, in few words.',
  group: 'One tool a domain, one line an operation.',
  search: 'One tool to find the rest, one to call them.',
};

export const draftedSlim = (changes: readonly Change[], server: Server): SlimChange | undefined =>
  changes.filter((change) => change.kind === 'slim').find(({ name }) => name === server.name);

export const editedTools = ({ groups, descriptions, unwrapped }: SlimEdits): Set<string> =>
  new Set([...[...groups, ...descriptions].map(([tool]) => tool), ...unwrapped]);

/** One tool's part in the edits. Null stands for what the server, or the automatic grouping, gives. */
export interface ToolEdit {
  domain: string | null;
  description: string | null;
  unwrapped: boolean;
}

export const NO_EDIT: ToolEdit = { domain: null, description: null, unwrapped: false };

export const editOf = (edits: SlimEdits, tool: string): ToolEdit => ({
  domain: edits.groups.find(([name]) => name === tool)?.[1] ?? null,
  description: edits.descriptions.find(([name]) => name === tool)?.[1] ?? null,
  unwrapped: edits.unwrapped.includes(tool),
});

export function withEdit(edits: SlimEdits, tool: string, change: Partial<ToolEdit>): SlimEdits {
  const { domain, description, unwrapped } = { ...editOf(edits, tool), ...change };
  const replace = (pairs: [string, string][], value: string | null): [string, string][] => {
    const others = pairs.filter(([name]) => name !== tool);
    return value === null ? others : [...others, [tool, value]];
  };
  return {
    ...capField(edits.maxResult),
    groups: replace(edits.groups, domain),
    descriptions: replace(edits.descriptions, description),
    unwrapped: [...edits.unwrapped.filter((name) => name !== tool), ...(unwrapped ? [tool] : [])],
  };
}
