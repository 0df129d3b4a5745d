import { type Change, changeId, type EntryChange, isSwitch } from '../../shared/draft.ts';
import type { Inventory, Server, Tool } from '../../shared/inventory.ts';

export type SavedEntry = Exclude<EntryChange, { action: 'remove' }>;

export const entriesIn = (changes: readonly Change[]): EntryChange[] =>
  changes.filter((change) => change.kind === 'entry');

/** Moves tools' switches. A switch that is moved back leaves no change behind. */
export function withTools(
  inventory: Inventory,
  changes: readonly Change[],
  tools: readonly Tool[],
  wanted: (tool: Tool) => boolean,
): Change[] {
  const movable = tools.filter((tool) => !tool.fixed);
  // Tools that share a rule switch together, so the newest wish replaces any for the others.
  const rules = new Set(movable.map((tool) => tool.ruleName));
  const replaced = new Set(inventory.tools.filter((tool) => rules.has(tool.ruleName)).map((tool) => tool.id));
  const added = movable
    .filter((tool) => wanted(tool) !== tool.enabled)
    .map((tool): Change => ({ kind: 'tool', server: tool.server, name: tool.name, enabled: !tool.enabled }));
  return [...changes.filter((change) => !replaced.has(changeId(change))), ...added];
}

export function withServer(changes: readonly Change[], server: Server, enabled: boolean): Change[] {
  const change: Change = { kind: 'server', name: server.name, enabled };
  const others = without(changes, [change]);
  return enabled === server.enabled ? others : [...others, change];
}

/** A server has one entry change at a time, and one that is removed has no switches left to move. */
export function withEntry(changes: readonly Change[], entry: EntryChange): Change[] {
  const isMoot = (change: Change): boolean =>
    entry.action === 'remove' && (change.kind === 'tool' ? change.server : change.name) === entry.name;
  return [...without(changes, [entry]).filter((change) => !isMoot(change)), entry];
}

export function without(changes: readonly Change[], unwanted: readonly Change[]): Change[] {
  const ids = new Set(unwanted.map(changeId));
  return changes.filter((change) => !ids.has(changeId(change)));
}

/** Drops the changes that have become true, and those whose tool or server is gone. */
export function stillWanted(inventory: Inventory, changes: readonly Change[]): Change[] {
  const tools = new Map(inventory.tools.map((tool) => [tool.id, tool]));
  // A file that is broken for a moment hides its servers. They come back once it is mended.
  const mayReturn = inventory.problems.some((problem) => problem.kind === 'broken');
  return changes.filter((change) => {
    if (!isSwitch(change)) return true;
    const subject =
      change.kind === 'tool' ? tools.get(changeId(change)) : inventory.servers.find(({ name }) => name === change.name);
    return subject ? subject.enabled !== change.enabled : mayReturn;
  });
}
