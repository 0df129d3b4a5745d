import type { Sizes } from './measured-run.ts';
import { FIELDS, heaviestFirst, type ToolSize } from './tool-sizes.ts';

/** Its figures are differences. */
export interface SizeChange extends Omit<ToolSize, 'fields'> {
  kind: 'tool' | 'instructions';
  change: 'added' | 'removed' | 'changed';
  /** Only for a tool. */
  fields?: ToolSize['fields'];
}

const changeOf = (wasThere: boolean, isThere: boolean): SizeChange['change'] =>
  wasThere && isThere ? 'changed' : isThere ? 'added' : 'removed';

function toolChange(name: string, before?: ToolSize, after?: ToolSize): SizeChange[] {
  const difference = (pick: (size: ToolSize) => number): number =>
    (after ? pick(after) : 0) - (before ? pick(before) : 0);
  const fields = {
    description: difference((size) => size.fields.description),
    inputSchema: difference((size) => size.fields.inputSchema),
    rest: difference((size) => size.fields.rest),
  };
  const [loaded, tokens] = [difference((size) => size.loaded), difference((size) => size.tokens)];
  if (loaded === 0 && FIELDS.every((field) => fields[field] === 0)) return [];
  return [{ kind: 'tool', name, change: changeOf(before !== undefined, after !== undefined), loaded, tokens, fields }];
}

/** What grew most comes first. Their `loaded` adds up to the difference of the two totals. */
export function changesBetween(before: Sizes, after: Sizes): SizeChange[] {
  const index = ({ byTool }: Sizes): Map<string, ToolSize> => new Map(byTool.map((tool) => [tool.name, tool]));
  const [earlier, later] = [index(before), index(after)];
  const changes = [...new Set([...earlier.keys(), ...later.keys()])].flatMap((name) =>
    toolChange(name, earlier.get(name), later.get(name)),
  );
  const tokens = after.instructions - before.instructions;
  const change = changeOf(before.instructions > 0, after.instructions > 0);
  if (tokens !== 0) changes.push({ kind: 'instructions', name: 'instructions', change, loaded: tokens, tokens });
  return changes.sort(heaviestFirst);
}
