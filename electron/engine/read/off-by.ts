import type { AnySwitch } from '../../../shared/changes/change.ts';
import type { Rule } from '../../../shared/inventory/inventory.ts';
import type { Setup } from '../../clients/kit/client.ts';

/** The rule that has this tool, server or item off. Null where it is on, or not there. */
export function offByIn(setup: Setup, toggle: AnySwitch): Rule | null {
  if (toggle.kind === 'tool') return setup.verdict(toggle).offBy;
  if (toggle.kind === 'server') return setup.servers.find(({ name }) => name === toggle.name)?.offBy ?? null;
  return setup.items?.find(({ kind }) => kind === toggle.item)?.offBy(toggle.name) ?? null;
}
