// Fits the skills into the listing's budget, as Codex does: descriptions shrink evenly, and then skills drop out.
import type { ListingFrames } from './shipped.ts';

export interface Entry {
  name: string;
  /** Empty while Codex sends no descriptions. */
  description: string;
  /** With forward slashes, as is `folder`, for which an alias may stand. */
  path: string;
  folder: string;
}

export interface Placed {
  /** Its path as the listing spells it. */
  locator: string;
  /** What is left of its description. Null: it is left out. */
  kept: string | null;
}

export interface Fitted {
  form: keyof ListingFrames;
  /** The table of aliases. */
  table: string;
  /** In the order of the entries. */
  placed: Placed[];
  /** In Codex's own tokens, of four bytes. */
  cost: number;
}

export const lineOf = (name: string, description: string, locator: string): string =>
  `- ${name}: ${description && `${description} `}(file: ${locator})\n`;

const costOf = (bytes: number): number => Math.ceil(bytes / 4);

const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0);

/** Each description gets one more character in turn, for as long as that fits. `least` are the bytes with none. */
function shared(descriptions: readonly string[], least: readonly number[], room: number): string[] {
  const lines = descriptions.map((text, at) => ({ characters: [...text], taken: 0, bytes: least[at] ?? 0 }));
  let left = room;
  for (let growing = lines; growing.length > 0; ) {
    growing = growing.filter((line) => {
      const next = line.characters[line.taken];
      if (next === undefined) return false;
      const bytes = line.bytes + Buffer.byteLength(next) + (line.taken === 0 ? 1 : 0);
      const extra = costOf(bytes) - costOf(line.bytes);
      if (extra > left) return false;
      left -= extra;
      line.bytes = bytes;
      line.taken += 1;
      return true;
    });
  }
  return lines.map(({ characters, taken }) => characters.slice(0, taken).join(''));
}

function keptOf(entries: readonly Entry[], locators: readonly string[], budget: number): (string | null)[] {
  const descriptions = entries.map(({ description }) => description);
  const bytesWith = (texts: readonly string[]): number[] =>
    entries.map(({ name }, at) => Buffer.byteLength(lineOf(name, texts[at] ?? '', locators[at] ?? '')));
  if (sum(bytesWith(descriptions).map(costOf)) <= budget) return descriptions;
  const least = bytesWith([]);
  const spare = budget - sum(least.map(costOf));
  if (spare >= 0) return shared(descriptions, least, spare);
  let left = budget;
  return least.map(costOf).map((cost) => {
    if (cost > left) return null;
    left -= cost;
    return '';
  });
}

function filled(
  entries: readonly Entry[],
  locators: readonly string[],
  budget: number,
  tableCost: number,
): Pick<Fitted, 'placed' | 'cost'> {
  const placed = keptOf(entries, locators, budget - tableCost).map((kept, at) => ({
    locator: locators[at] ?? '',
    kept,
  }));
  const costs = placed.map(({ locator, kept }, at) =>
    kept === null ? 0 : costOf(Buffer.byteLength(lineOf(entries[at]?.name ?? '', kept, locator))),
  );
  return { placed, cost: tableCost + sum(costs) };
}

/** Higher is better: more skills, then more of their descriptions, then a lower cost. */
const meritsOf = ({ placed, cost }: Fitted): number[] => [
  placed.filter(({ kept }) => kept !== null).length,
  sum(placed.map(({ kept }) => kept?.length ?? 0)),
  -cost,
];

/** Codex tries the listing with whole paths and with aliases for `folders`, and sends the better. */
export function fitted(entries: readonly Entry[], folders: string[], frames: ListingFrames, budget: number): Fitted {
  const paths = entries.map(({ path }) => path);
  const absolute: Fitted = { form: 'absolute', table: '', ...filled(entries, paths, budget, 0) };
  const table = folders.map((folder, at) => `- \`r${at}\` = \`${folder}\`\n`).join('');
  const tableCost = Math.max(0, costOf(frames.aliased.lead + Buffer.byteLength(table)) - costOf(frames.absolute.lead));
  if (tableCost >= budget) return absolute;
  const locators = entries.map(({ path, folder }) => `r${folders.indexOf(folder)}${path.slice(folder.length)}`);
  const aliased: Fitted = { form: 'aliased', table, ...filled(entries, locators, budget, tableCost) };
  const toBeat = meritsOf(absolute);
  const lead = meritsOf(aliased)
    .map((merit, at) => merit - (toBeat[at] ?? 0))
    .find(Boolean);
  return (lead ?? 0) > 0 ? aliased : absolute;
}
