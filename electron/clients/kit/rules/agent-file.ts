import { formatList } from '../../../../shared/inventory/format.ts';
import type { ToolRef } from '../../../../shared/inventory/inventory.ts';
import { sanitise } from './names.ts';

/** `settings` are lines of YAML. The description is what the main agent goes by when it picks a subagent. */
export function agentFile(tools: readonly ToolRef[], settings: string[]): string {
  const servers = formatList([...new Set(tools.map(({ server }) => sanitise(server ?? '')))], 8);
  const description = `description: ${JSON.stringify(`Use it for work that needs the tools of ${servers}.`)}`;
  return [
    '---',
    description,
    ...settings,
    '---',
    '',
    'Do the task with the tools that you have, and report what you found or changed.',
    '',
  ].join('\n');
}
