import { type ToolRef, toolId } from '../../../shared/inventory/inventory.ts';
import type { ToolDetail } from '../../../shared/ipc.ts';
import { counterOf } from '../../base/counters/counter.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import { authorHints, treatmentHint } from '../../features/measure/author-hints.ts';
import { treatmentsOf } from '../../features/measure/client-price.ts';

export async function describeTool(engine: Engine, priced: PricedReading, tool: ToolRef): Promise<ToolDetail> {
  const { details, listings, inventory, maskListed: mask } = priced;
  const { description = '', json = null, line = null } = details.get(toolId(tool)) ?? {};
  const siblings = (tool.server !== null && listings.get(tool.server)?.tools) || [];
  const raw = siblings.find(({ name }) => name === tool.name);
  const own = await engine.tokenizer.counting((vocabularies) =>
    raw ? authorHints(siblings, counterOf(inventory.counter.id, vocabularies, inventory.model.id).count)(raw) : [],
  );
  const treatments = raw ? inventory.tools.filter(({ id }) => id === toolId(tool)).flatMap(treatmentsOf) : [];
  const hints = [
    ...own.map(({ text }) => text),
    ...treatments.map((one) => treatmentHint(inventory.client.title, one)),
  ];
  return { description: mask(description), json: json && mask(json), line: line && mask(line), hints: hints.map(mask) };
}
