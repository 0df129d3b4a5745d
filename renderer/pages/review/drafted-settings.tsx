// The changes that are neither a switch nor an entry, which no figure describes.
import '../../common/servers/reviewed-entries.css';
import type { ReactNode } from 'react';
import { type Change, kindOf } from '../../../shared/changes/change.ts';
import type { Setting } from '../../../shared/changes/kind.ts';
import { formatList, plainLine } from '../../../shared/inventory/format.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { Tag } from '../../parts/controls.tsx';

type Line = Omit<Setting, 'prefix'>;

/** Like changes share a line, which names at most `most` of them. */
export function settingsIn(inventory: Inventory, changes: readonly Change[], most: number): Line[] {
  const settings = changes.flatMap((change) => kindOf(change).setting(change, inventory) ?? []);
  const lines = new Map(settings.map((setting) => [setting.prefix + setting.value, setting]));
  return [...lines.values()].map(({ prefix, value }) => {
    const names = settings
      .filter((other) => other.prefix === prefix && other.value === value)
      .map(({ subject }) => plainLine(subject));
    return { subject: prefix + formatList(names, most), value };
  });
}

export function DraftedSettings({ settings }: { settings: readonly Line[] }): ReactNode {
  if (settings.length === 0) return null;
  return (
    <ul className="reviewed-entries divided framed" aria-label="Settings">
      {settings.map(({ subject, value }) => (
        <li key={subject + value} className="row wrapping">
          <span className="reviewed-subject">{subject}</span>
          <Tag tone="accent">{value}</Tag>
        </li>
      ))}
    </ul>
  );
}
