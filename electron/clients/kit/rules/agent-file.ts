import { dump } from 'js-yaml';
import { formatList } from '../../../../shared/inventory/format.ts';
import type { ToolRef } from '../../../../shared/inventory/inventory.ts';
import type { JsonObject } from '../../../base/json.ts';
import { sanitise } from './names.ts';

const PROMPT = 'Do the task with the tools that you have, and report what you found or changed.';

/** The description is what the main agent goes by when it picks a subagent. */
export function agentFile(tools: readonly ToolRef[], settings: JsonObject): string {
  const servers = formatList([...new Set(tools.map(({ server }) => sanitise(server ?? '')))], 8);
  const description = `Use it for work that needs the tools of ${servers}.`;
  return `---\n${dump({ description, ...settings }, { lineWidth: -1, quotingType: '"' })}---\n\n${PROMPT}\n`;
}

/** As against a subagent of the same name that a person wrote. */
export const isExported = (text: string | null): boolean => text?.includes(PROMPT) ?? false;
