// An overlay holds only what to switch off. What one took in a project is on record, so that the next gives it back.
import { type AnySwitch, changeId } from './changes/change.ts';
import { type Inventory, isOffOnlyHere, SCOPES } from './inventory/inventory.ts';
import { toolsOf, toolsUnderRule } from './inventory/tool-index.ts';
import type { NamedProfile, Profile, ProfileChanges } from './profile.ts';
import { everyOff, hasOff, offByOf, overlayOf, stuckOn, switchedIn } from './profile-switches.ts';
import { weighItems } from './totals/items.ts';
import type { Selection } from './totals/totals.ts';

/** What an overlay switched off, and the file whose rule did that. */
export interface Taken {
  off: AnySwitch;
  file: string;
}

/** An overlay of all that is off in this selection. A stopped server stands for its tools. */
export function overlayOfSelection(inventory: Inventory, { servers, tools, items }: Selection): Profile {
  const { own } = weighItems(inventory, items);
  const itemsOff = new Set(inventory.items.filter((item) => !own(item).enabled).map(({ id }) => id));
  const isOff = (off: AnySwitch): boolean => {
    if (off.kind === 'item') return itemsOff.has(changeId(off));
    if (off.kind === 'server') return !servers.has(off.name);
    return !tools.has(changeId(off)) && (off.server === null || servers.has(off.server));
  };
  return overlayOf(inventory, everyOff(inventory).filter(isOff));
}

/** A rule is all that it takes to switch off a tool of a server that was never listed. */
function unlistedOffs(inventory: Inventory, { servers }: Profile): AnySwitch[] {
  return servers
    .filter((own) => inventory.servers.some(({ name, measuredAt }) => name === own.name && measuredAt === null))
    .flatMap(({ name: server, off = [] }) =>
      off.map((name): AnySwitch => ({ kind: 'tool', server, name, enabled: false })),
    )
    .filter((off) => !switchedIn(inventory, off));
}

/** It is meant for projects that lack much of what it names. But a tool that its server lacks may be on under a new name. */
function renamedTools(inventory: Inventory, { servers }: Profile): string[] {
  return servers.flatMap(({ name, off = [] }) => {
    const known = new Set(toolsOf(inventory, name).map((tool) => tool.name));
    const isListed = inventory.servers.some((server) => server.name === name && server.measuredAt !== null);
    return isListed ? off.filter((tool) => !known.has(tool)).map((tool) => `${name}/${tool}`) : [];
  });
}

export function changesForOverlay(inventory: Inventory, { profile, taken = [] }: NamedProfile): ProfileChanges {
  const isWanted = (off: AnySwitch): boolean => hasOff(inventory, profile, off);
  const wanted = [...everyOff(inventory).filter(isWanted), ...unlistedOffs(inventory, profile)];
  // Tools that share a rule come back together, or not at all.
  const sharesRule = (off: AnySwitch): boolean => {
    const subject = switchedIn(inventory, off);
    const together = subject && 'ruleName' in subject ? toolsUnderRule(inventory, subject.ruleName) : [];
    return together.some(({ server, name }) => isWanted({ kind: 'tool', server, name, enabled: false }));
  };
  const restored = taken.flatMap(({ off, file }): AnySwitch[] => {
    const rule = offByOf(inventory, off);
    // A rule in another file is someone's own choice.
    if (rule?.file !== file || isWanted(off) || sharesRule(off)) return [];
    return [{ ...off, enabled: true, scope: SCOPES.find((scope) => scope === rule.scope) }];
  });
  return {
    changes: [...wanted.filter((off) => !offByOf(inventory, off)), ...restored],
    offOnlyHere: wanted.filter((off) => isOffOnlyHere({ enabled: false, offBy: offByOf(inventory, off) })),
    missing: renamedTools(inventory, profile),
    skipped: stuckOn(inventory, profile),
  };
}
