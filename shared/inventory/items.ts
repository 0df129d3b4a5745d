// What a request carries beside its tools.
import { groupedBy } from '../base/grouped.ts';
import { once } from '../base/once.ts';
import type { Inventory, Rule, Source } from './inventory.ts';

interface KindLabel {
  noun: string;
  /** Of a row or a column. */
  title: string;
  /** The flag of `tare off` and `tare on` that names one. */
  flag: string;
  /** A client's history tells when one was used. */
  hasUse?: true;
  /** It has no text of its own: its figure is the sum of what it brings. */
  isBundle?: true;
  /** No file tells what it adds: only a session's record does. */
  needsSession?: true;
}

const LABELS = {
  instructions: { noun: 'instruction file', title: 'Instruction files', flag: 'file' },
  skill: { noun: 'skill', title: 'Skills', flag: 'skill', hasUse: true },
  subagent: { noun: 'subagent', title: 'Subagents', flag: 'subagent', hasUse: true },
  plugin: { noun: 'plugin', title: 'Plugins', flag: 'plugin', hasUse: true, isBundle: true },
  hook: { noun: 'hook', title: "Hooks' output", flag: 'hook', needsSession: true },
  connector: { noun: 'connector', title: 'Connectors', flag: 'connector', hasUse: true, needsSession: true },
  other: { noun: 'part', title: 'Other parts', flag: 'other' },
} satisfies Record<string, KindLabel>;

export type ItemKind = keyof typeof LABELS;
export const ITEM_LABELS: Readonly<Record<ItemKind, KindLabel>> = LABELS;
export const ITEM_KINDS = Object.keys(LABELS) as [ItemKind, ...ItemKind[]];

export interface ItemRef {
  kind: ItemKind;
  /** As its client calls it. An instruction file's is its absolute path. */
  name: string;
}

export const itemId = ({ kind, name }: ItemRef): string => `${kind}:${name}`;

/** As `Item.reduced`: a full listing has dropped or shortened its description, and would give it any room that is freed. */
export const NO_ROOM = 'no room';
export const CUT_TO_FIT = 'cut to fit';

export interface Item extends ItemRef {
  id: string;
  /** One line: its description, or where it comes from. */
  summary: string;
  /** The id of its plugin, or of the file that imports it. It goes off with that. */
  parent: string | null;
  /** Null for one that the client ships. */
  source: Source | null;
  enabled: boolean;
  offBy: Rule | null;
  /** Why it has no switch, and what would remove it. */
  fixed: string | null;
  /** Its whole text, as it is sent while on. Null while unknown. */
  tokens: number | null;
  /** What stands for it in every request, as the files are. Null while unknown. */
  upfront: number | null;
  /** Why it has less than `tokens` up front while it is on. It is short enough for a tag. */
  reduced?: string;
  /** When it, or the rest of it, loads: "when a matching file is read". That part is in no total. */
  later?: string;
  /** The part of `upfront` that stands in a built-in's definition, and is counted there. */
  inTool?: { name: string; tokens: number };
  /** The built-in that takes in its text while it is off, so that it saves only once that is off too. */
  movesInto?: string;
  /** The date of the session that its figure is from, where no file tells. */
  seenAt?: number;
  /** Of a bundle: what it brings that is no item, and whose use no history shows, such as "hooks". */
  unrecorded?: string[];
}

const byId = once(({ items }: Inventory) => new Map(items.map((item) => [item.id, item])));

export const itemWithId = (inventory: Inventory, id: string): Item | undefined => byId(inventory).get(id);

const byParent = once(({ items }: Inventory) => groupedBy(items, ({ parent }) => parent));

/** All that goes off with it. */
export const descendantsOf = (inventory: Inventory, { id }: Pick<Item, 'id'>): Item[] =>
  (byParent(inventory).get(id) ?? []).flatMap((child) => [child, ...descendantsOf(inventory, child)]);
