// A record names an item as the model or the person did. This finds the item, and files the use under its id.
import { callsOf, joinedUse, namesOfItem, type ToolUse, type Usage } from '../../../shared/budget/usage.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { ITEM_LABELS, type Item, itemWithId } from '../../../shared/inventory/items.ts';
import { groupedBy, lazy } from '../../base/collections.ts';
import { isString } from '../../base/json.ts';
import type { Setup, Site } from '../../clients/kit/client.ts';
import { TRACE } from '../../clients/kit/history/events.ts';
import { ItemFiles } from '../../clients/kit/items/item-files.ts';
import { prefixesIn } from '../../clients/kit/rules/candidates.ts';

interface Known {
  inventory: Inventory;
  setup: Setup;
  site: Site;
}

const RECORDED = new RegExp(`^${TRACE}?(skill|subagent|plugin):(.*)$`);

export const isOfItem = ({ wireName }: ToolUse): boolean => RECORDED.test(wireName);

const folderOfSkill = (file: string): string | undefined => /([^\\/]+)[\\/]+SKILL\.md$/.exec(file)?.[1];

/** Its file and folder, its front matter's name, and each without its plugin's name or its marketplace. */
function otherNamesOf({ kind, name, source }: Item, files: ItemFiles): string[] {
  const file = source?.file ?? '';
  const titled = kind === 'skill' && file.endsWith('.md') ? files.read(file)?.settings().name : undefined;
  const prefix = name.slice(0, name.indexOf(':') + 1);
  const bare = [name.slice(prefix.length), name.split('@')[0], folderOfSkill(file), titled].filter(isString);
  return [file, ...bare, ...bare.map((other) => prefix + other)];
}

/** A name that fits several counts for each, since none of them may then pass for unused. */
function finderIn({ inventory, site }: Known): (use: ToolUse) => Item[] {
  const keyOf = (kind: string, name = ''): string => `${kind}:${name.toLowerCase()}`;
  const byOtherName = lazy(() => {
    const files = new ItemFiles({ ...site, files: site.files.again() });
    const pairs = inventory.items
      .filter(({ kind }) => ITEM_LABELS[kind].hasUse)
      .flatMap((item) =>
        [...new Set(otherNamesOf(item, files).map((name) => keyOf(item.kind, name)))].map((key) => ({ key, item })),
      );
    return groupedBy(pairs, ({ key }) => key);
  });
  return ({ wireName }) => {
    const [, kind = '', written = ''] = RECORDED.exec(wireName) ?? [];
    const name = folderOfSkill(written) ? written : written.replace(/^\//, '');
    const exact = itemWithId(inventory, `${kind}:${name}`);
    if (exact) return [exact];
    const found = byOtherName().get(keyOf(kind, name)) ?? byOtherName().get(keyOf(kind, folderOfSkill(name) ?? name));
    return found?.map(({ item }) => item) ?? [];
  };
}

/** A connector's tools are in no inventory, so their names' start tells. */
function connectorUses(tools: readonly ToolUse[], { inventory, setup }: Known): ToolUse[] {
  return inventory.items
    .filter(({ kind }) => kind === 'connector')
    .flatMap(({ id, name }) => {
      const prefix = prefixesIn(setup)(name);
      const uses = tools.filter(({ wireName }) => wireName.startsWith(prefix));
      return uses.length > 0 ? [joinedUse(id, uses)] : [];
    });
}

/** Returns what adds `recorded` to a usage that holds only tools. A name that is no item's, such as `/clear`, is dropped. */
export function itemUsesIn(known: Known): (usage: Usage, recorded: readonly ToolUse[]) => Usage {
  const find = finderIn(known);
  return (usage, recorded) => {
    const pairs = recorded.flatMap((use) => find(use).map((item) => ({ item, use })));
    const isTrace = ({ use }: { use: ToolUse }): boolean => use.wireName.startsWith(TRACE);
    const direct = groupedBy(
      pairs.filter((pair) => !isTrace(pair)),
      ({ item }) => item.id,
    );
    const uses = [...direct].map(([id, own]) =>
      joinedUse(
        id,
        own.map(({ use }) => use),
      ),
    );
    let whole = { ...usage, tools: [...usage.tools, ...uses, ...connectorUses(usage.tools, known)] };
    // A trace counts as one use, where nothing else shows any. A skill's goes first, since it also counts for its plugin.
    const rank = ({ item }: { item: Item }): number => (ITEM_LABELS[item.kind].isBundle ? 1 : 0);
    for (const { item, use } of pairs.filter(isTrace).sort((one, other) => rank(one) - rank(other))) {
      if (callsOf(whole, namesOfItem(known.inventory, item)) === 0)
        whole = { ...whole, tools: [...whole.tools, { wireName: item.id, calls: 1, lastUsed: use.lastUsed }] };
    }
    return whole;
  };
}
