import { type Change, changeId, type EntryChange, selectionOf } from '../../shared/changes/draft.ts';
import { type Inventory, type Server, type Tool, toolId } from '../../shared/inventory/inventory.ts';
import { toolsUnderRule, toolWithId } from '../../shared/inventory/tool-index.ts';
import { sameSlim, savedSlim } from './slim-settings.ts';

export type SavedEntry = Exclude<EntryChange, { action: 'remove' | 'copy' }>;
export type ArrivingEntry = Extract<EntryChange, { action: 'add' | 'copy' }>;

export const isArriving = (change: EntryChange): change is ArrivingEntry =>
  change.action === 'add' || change.action === 'copy';

export const entriesIn = (changes: readonly Change[]): EntryChange[] =>
  changes.filter((change) => change.kind === 'entry');

/** It is written to a server's entry, whatever the draft's scope. */
export const namesItsFile = ({ kind }: Change): boolean => kind === 'entry' || kind === 'slim';

/** The page cannot work out what such a change does to the totals. */
export const needsEngine = (change: Change): boolean =>
  namesItsFile(change) || change.kind === 'loading' || (change.kind === 'agent' && change.takeOut);

/** Tools that are on and still wait for a switch, so that even "on" is a change. */
const arrivedIn = ({ servers }: Inventory): Set<string> =>
  new Set(servers.flatMap((server) => server.arrived.map((name) => toolId({ server: server.name, name }))));

function serverOf(change: Change): string | null {
  if (change.kind === 'loading' || change.kind === 'agent') return null;
  return change.kind === 'tool' || change.kind === 'autonomy' ? change.server : change.name;
}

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
  const replaced = new Set([...rules].flatMap((rule) => toolsUnderRule(inventory, rule).map((tool) => tool.id)));
  const arrived = arrivedIn(inventory);
  const added = movable
    .filter((tool) => wanted(tool) !== tool.enabled || arrived.has(tool.id))
    .map((tool): Change => ({ kind: 'tool', server: tool.server, name: tool.name, enabled: wanted(tool) }));
  return [...changes.filter((change) => !replaced.has(changeId(change))), ...added];
}

export function withServer(changes: readonly Change[], server: Server, enabled: boolean): Change[] {
  const change: Change = { kind: 'server', name: server.name, enabled };
  const others = without(changes, [change]);
  return enabled === server.enabled ? others : [...others, change];
}

/** A server has one entry change at a time, and one that is removed has no switches left to move. */
export function withEntry(changes: readonly Change[], entry: EntryChange): Change[] {
  const isMoot = (change: Change): boolean => entry.action === 'remove' && serverOf(change) === entry.name;
  return [...without(changes, [entry]).filter((change) => !isMoot(change)), entry];
}

export function without(changes: readonly Change[], unwanted: readonly Change[]): Change[] {
  const ids = new Set(unwanted.map(changeId));
  return changes.filter((change) => !ids.has(changeId(change)));
}

/** A change replaces those to the same thing, and to any tool that shares its rule. */
export function withChanges(inventory: Inventory, changes: readonly Change[], added: readonly Change[]): Change[] {
  const subjectOf = (change: Change): string => {
    const rule =
      (change.kind === 'tool' || change.kind === 'autonomy') && toolWithId(inventory, toolId(change))?.ruleName;
    return rule ? `${change.kind} rule:${rule}` : changeId(change);
  };
  const replaced = new Set(added.map(subjectOf));
  const kept = changes.filter((change) => !replaced.has(subjectOf(change)));
  return entriesIn(added).reduce(withEntry, [...kept, ...added]);
}

/** Drops the changes that have become true, and those whose subject is gone. */
export function stillWanted(inventory: Inventory, changes: readonly Change[]): Change[] {
  const servers = new Map(inventory.servers.map((server) => [server.name, server]));
  const arrived = arrivedIn(inventory);
  const selection = selectionOf(inventory, changes.some(({ kind }) => kind === 'autonomy') ? changes : []);
  const stopped = new Set(changes.map((change) => change.kind === 'server' && !change.enabled && change.name));
  // A file that is broken for a moment hides its servers. They come back once it is mended.
  const mayReturn = inventory.problems.some((problem) => problem.kind === 'broken');

  /** Undefined where its subject is gone. */
  function differs(change: Change): boolean | undefined {
    switch (change.kind) {
      case 'tool': {
        const tool = toolWithId(inventory, changeId(change));
        if (tool) return tool.enabled !== change.enabled || arrived.has(tool.id);
        // A profile can deny a tool of a server that has never been listed.
        const unlisted = change.server !== null && servers.get(change.server)?.measuredAt === null;
        return unlisted ? !change.enabled : undefined;
      }
      case 'autonomy': {
        const tool = toolWithId(inventory, toolId(change));
        if (!tool) return undefined;
        if (!selection.tools.has(tool.id) || (tool.server !== null && stopped.has(tool.server))) return false;
        // A tool that is switched on may come back as Asks, whatever its other rules say.
        return !tool.enabled || (tool.autonomy === 'runs') !== (change.autonomy === 'runs');
      }
      case 'server':
      case 'new-tools': {
        const server = servers.get(change.name);
        return server && (change.kind === 'server' ? server.enabled : server.newTools === 'on') !== change.enabled;
      }
      case 'loading': {
        const option = inventory.loadingOptions.find(({ id }) => id === change.name);
        return option && option.enabled !== change.enabled;
      }
      case 'slim': {
        const server = servers.get(change.name);
        return server && !sameSlim(savedSlim(server), change.settings);
      }
      default:
        return true;
    }
  }
  return changes.filter((change) => differs(change) ?? mayReturn);
}
