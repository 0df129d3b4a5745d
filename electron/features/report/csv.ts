import { stringify } from 'csv-stringify/sync';
import { weighSaved } from '../../../shared/changes/selection.ts';
import { plainLine } from '../../../shared/inventory/format.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { toolsOf } from '../../../shared/inventory/tool-index.ts';
import type { Weighing } from '../../../shared/totals/totals.ts';
import { exportedEntriesOf, isMeasured } from './parts.ts';
import { itemsByKind } from './request.ts';

const COLUMNS = [
  'kind',
  'server',
  'tool',
  'row',
  'enabled',
  'autonomy',
  'tokens',
  'upfront',
  'note',
  'summary',
  'item',
  'name',
  'request',
] as const;

type Line = Partial<Record<(typeof COLUMNS)[number], string | number | boolean | null>>;

function linesOf(inventory: Inventory, server: string | null, weighing: Weighing): Line[] {
  if (!isMeasured(inventory, server)) {
    const enabled = inventory.servers.find(({ name }) => name === server)?.enabled ?? true;
    return [{ kind: 'unmeasured', server, enabled, note: 'tokens unknown' }];
  }
  const entries = exportedEntriesOf(toolsOf(inventory, server), weighing);
  const lines = entries.map(({ tool: { name, row, autonomy, summary }, sent, tokens, upfront, note }): Line => {
    return { kind: 'tool', server, tool: name, row, enabled: sent, autonomy, tokens, upfront, note, summary };
  });
  // With this line, the column adds up to the total.
  const ofTools = entries.reduce((sum, { upfront }) => sum + (upfront ?? 0), 0);
  const upfront = (weighing.shares.get(server)?.upfront ?? 0) - ofTools;
  const note = "instructions, headings and the gateway's own tools";
  return upfront === 0 ? lines : [...lines, { kind: 'other', server, enabled: true, upfront, note }];
}

/** They have no `upfront`, which adds up to the tools' total. */
function beyondTools(inventory: Inventory, weighing: Weighing): Line[] {
  const items = itemsByKind(inventory, weighing).flatMap(([, entries]) => entries);
  return [
    ...items.map(({ item, enabled, tokens, note }): Line => {
      const { kind, name, summary, upfront, inTool } = item;
      const request = upfront === null ? null : upfront - (inTool?.tokens ?? 0);
      return { kind: 'item', item: kind, name, enabled, tokens, request, note, summary };
    }),
    { kind: 'prompt', enabled: true, request: inventory.systemPrompt, note: 'the system prompt' },
  ];
}

export function reportCsv(inventory: Inventory): string {
  const weighing = weighSaved(inventory);
  const servers = [...inventory.servers.map(({ name }) => name), null];
  const tools = servers.flatMap((server) => linesOf(inventory, server, weighing));
  return stringify(
    inventory.unverified
      ? tools
      : [...tools.map((line) => ({ ...line, request: line.upfront })), ...beyondTools(inventory, weighing)],
    {
      header: true,
      columns: COLUMNS,
      // A spreadsheet would run a server's text that starts like a formula.
      escape_formulas: true,
      cast: {
        boolean: String,
        number: (value) => ({ value: String(value), escape_formulas: false }),
        string: (value) => ({ value: plainLine(value).trim(), quoted: true }),
      },
    },
  );
}
