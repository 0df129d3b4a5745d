// The changes that are neither a switch nor an entry, which no figure describes.
import type { ReactNode } from 'react';
import type { Change } from '../../../shared/changes/draft.ts';
import { formatList, plainLine } from '../../../shared/inventory/format.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { slimWords } from '../../../shared/inventory/slim-settings.ts';
import { Tag } from '../../parts/controls.tsx';

interface Setting {
  subject: string;
  value: string;
}

function settingOf(inventory: Inventory, change: Change): (Setting & { prefix: string }) | null {
  const subject = plainLine(change.name);
  switch (change.kind) {
    case 'autonomy':
      return { prefix: '', subject, value: change.autonomy === 'runs' ? 'Runs' : 'Asks' };
    case 'new-tools':
      return { prefix: 'New tools of ', subject, value: change.enabled ? 'on' : 'off' };
    case 'loading': {
      const label = inventory.loadingOptions.find(({ id }) => id === change.name)?.label ?? subject;
      return { prefix: 'Loading, ', subject: plainLine(label), value: change.enabled ? 'on' : 'off' };
    }
    case 'slim':
      return { prefix: 'Slim for ', subject, value: slimWords(change.settings) };
    case 'agent':
      return {
        prefix: 'Subagent ',
        subject,
        value: change.takeOut ? 'takes its tools from the main agent' : 'exported',
      };
    default:
      return null;
  }
}

/** Like changes share a line, which names at most `most` of them. */
export function settingsIn(inventory: Inventory, changes: readonly Change[], most: number): Setting[] {
  const settings = changes.flatMap((change) => settingOf(inventory, change) ?? []);
  const lines = new Map(settings.map((setting) => [setting.prefix + setting.value, setting]));
  return [...lines.values()].map(({ prefix, value }) => {
    const names = settings
      .filter((other) => other.prefix === prefix && other.value === value)
      .map(({ subject }) => subject);
    return { subject: prefix + formatList(names, most), value };
  });
}

export function DraftedSettings({ settings }: { settings: readonly Setting[] }): ReactNode {
  if (settings.length === 0) return null;
  return (
    <ul className="reviewed-entries" aria-label="Settings">
      {settings.map(({ subject, value }) => (
        <li key={subject + value}>
          <span className="reviewed-subject">{subject}</span>
          <Tag tone="accent">{value}</Tag>
        </li>
      ))}
    </ul>
  );
}
