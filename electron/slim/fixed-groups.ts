// Rules and approvals go by a group's name, so the entry holds its groups, and slimming again only adds to them.
import type { GatewaySettings } from '../../shared/inventory/slim-settings.ts';
import { groupedBy } from '../base/collections.ts';
import type { RawTool } from '../mcp/protocol/listing.ts';
import { namedTools } from './domains.ts';
import { belongsIn, freshGroups } from './group.ts';

type Place = [group: string, tool: string];

/** `settings` with its groups fixed. A tool leaves its `earlier` one only for another domain or row. */
export function withFixedGroups(
  settings: GatewaySettings,
  earlier: GatewaySettings,
  listed: readonly RawTool[],
): GatewaySettings {
  const all = namedTools(listed);
  const byName = new Map(all.map((tool) => [tool.name, tool]));
  const [moved, movedEarlier, belongs] = [new Map(settings.groups), new Map(earlier.groups), belongsIn(settings)];
  const stays = ([group, name]: Place): boolean => {
    const tool = byName.get(name);
    // One that is not listed now may come back.
    return moved.get(name) === movedEarlier.get(name) && (!tool || belongs(group, tool));
  };
  const kept = (earlier.wrappers ?? [])
    .flatMap(([group, tools]) => tools.map((tool): Place => [group, tool]))
    .filter(stays);
  const [groups, placed] = [new Set(kept.map(([group]) => group)), new Set(kept.map(([, tool]) => tool))];
  const added = [...freshGroups(all, settings)].flatMap(([group, tools]) => {
    const names = [...new Set(tools.map(({ name }) => name))].filter((name) => !placed.has(name));
    const isAlone = names.length === 1 && !groups.has(group) && !names.some((name) => moved.has(name));
    return isAlone ? [] : names.map((name): Place => [group, name]);
  });
  const wrappers = [...groupedBy([...kept, ...added], ([group]) => group)].map(
    ([group, places]): [string, string[]] => [group, places.map(([, tool]) => tool)],
  );
  return wrappers.length > 0 ? { ...settings, wrappers } : settings;
}
