import path from 'node:path';
import type { Inventory, Server, ToolRef } from '../../../shared/inventory/inventory.ts';
import { ITEM_LABELS, type Item, type ItemKind } from '../../../shared/inventory/items.ts';
import { TareError } from '../../base/errors.ts';
import { unknownName } from '../../base/nearest.ts';
import { realPathOf } from '../../files/config-files.ts';
import { warn } from './output.ts';
import { problemLines } from './problems.ts';

export function serverNamed(inventory: Inventory, name: string): Server {
  const server = inventory.servers.find((candidate) => candidate.name === name);
  if (server) return server;
  const { message } = unknownName(
    'server',
    name,
    inventory.servers.map((known) => known.name),
  );
  // It may well be in a file that could not be read.
  throw new TareError('unknown-name', [...problemLines(inventory.problems), message].join('\n'));
}

/** Takes a tool's own name or its wire name. With no listing to check against, any name will do. */
export function toolsNamed(inventory: Inventory, server: Server | null, names: readonly string[]): ToolRef[] {
  const owner = server?.name ?? null;
  const tools = inventory.tools.filter((tool) => tool.server === owner);
  const known = new Map([
    ...tools.map((tool) => [tool.wireName, tool.name] as const),
    ...tools.map((tool) => [tool.name, tool.name] as const),
  ]);
  const resolved = names.map((given) => {
    const name = known.get(given);
    if (name !== undefined) return name;
    if (server?.measuredAt !== null || /[*?]/.test(given)) {
      throw unknownName(
        server ? `tool of ${server.name}` : 'built-in',
        given,
        tools.map((tool) => tool.name),
      );
    }
    warn([`${server.name} has not been listed, so the name "${given}" is unchecked. Add --connect to check it.`]);
    return given;
  });
  return [...new Set(resolved)].map((name) => ({ server: owner, name }));
}

/** An instruction file goes by a path from the working folder or the project, and a plugin also without its marketplace. */
export function findItem({ items, project }: Inventory, kind: ItemKind, given: string, cwd: string): Item | undefined {
  const own = items.filter((item) => item.kind === kind);
  const files = [cwd, project].map((folder) => realPathOf(path.resolve(folder, given)));
  const exact = own.find(({ name }) => name === given);
  const [match, another] = own.filter(({ name }) => name.startsWith(`${given}@`));
  const [file] = files.flatMap((wanted) =>
    own.filter(({ name }) => path.isAbsolute(name) && realPathOf(name) === wanted),
  );
  return exact ?? file ?? (another ? undefined : match);
}

export function itemNamed(inventory: Inventory, kind: ItemKind, given: string, cwd: string): Item {
  const item = findItem(inventory, kind, given, cwd);
  if (item) return item;
  const names = inventory.items.filter((own) => own.kind === kind).map(({ name }) => name);
  throw unknownName(ITEM_LABELS[kind].noun, given, names);
}
