import { plainText } from '../../../shared/inventory/format.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import type { ReportFormat } from '../../../shared/report.ts';
import type { LaterTokens } from '../../engine/read/item-texts.ts';
import { reportCsv } from './csv.ts';
import { reportJson } from './json.ts';
import { reportMarkdown } from './markdown.ts';

/** A whole file's text. */
export function exportReport(inventory: Inventory, format: ReportFormat, now: number, later?: LaterTokens): string {
  switch (format) {
    case 'markdown':
      return reportMarkdown(inventory, now);
    case 'csv':
      return reportCsv(inventory);
    case 'json':
      return `${plainText(JSON.stringify(reportJson(inventory, later), null, 2))}\n`;
  }
}
