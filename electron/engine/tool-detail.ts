import { type ToolRef, toolId } from '../../shared/inventory.ts';
import type { ToolDetail } from '../../shared/ipc.ts';
import { authorHints } from '../budget/author-hints.ts';
import { counterOf } from '../counters/counter.ts';
import type { Engine, Snapshot } from './engine.ts';

export async function describeTool(engine: Engine, snapshot: Snapshot, tool: ToolRef): Promise<ToolDetail> {
  const { details, listings, inventory, maskListed: mask } = snapshot;
  const { description = '', json = null, line = null, cut } = details.get(toolId(tool)) ?? {};
  const siblings = (tool.server !== null && listings.get(tool.server)?.tools) || [];
  const raw = siblings.find(({ name }) => name === tool.name);
  const hints = await engine.tokenizer.counting((vocabularies) =>
    raw ? authorHints(siblings, counterOf(inventory.counter.id, vocabularies).count, () => cut)(raw) : [],
  );
  return { description: mask(description), json: json && mask(json), line: line && mask(line), hints: hints.map(mask) };
}
