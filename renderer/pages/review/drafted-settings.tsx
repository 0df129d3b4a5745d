// The changes that are neither a switch nor an entry, which no figure describes.
import { isCell } from '../../../shared/changes/cells.ts';
import '../../common/servers/reviewed-entries.css';
import type { ReactNode } from 'react';
import { type Change, kindOf } from '../../../shared/changes/change.ts';
import type { Setting } from '../../../shared/changes/kind.ts';
import { formatList, plural } from '../../../shared/inventory/format.ts';
import { useShortPath } from '../../common/short-paths.ts';
import { Tag } from '../../parts/controls.tsx';
import { useInventory } from '../../state/drafted-context.tsx';

type Line = Pick<Setting, 'subject' | 'value'>;

/** Like changes share a line, which names at most `most` of them. */
export function useSettings(changes: readonly Change[], most: number): Line[] {
  const [inventory, shortPath] = [useInventory(), useShortPath()];
  const settings = changes.flatMap((change) =>
    isCell(change) ? [] : (kindOf(change).setting(change, inventory) ?? []),
  );
  const lines = new Map(settings.map((setting) => [setting.prefix + setting.value, setting]));
  return [...lines.values()].map(({ prefix, value, noun }) => {
    const names = settings
      .filter((other) => other.prefix === prefix && other.value === value)
      .map(({ subject }) => shortPath(subject));
    const listed = formatList(names, most);
    return { subject: noun && names.length > 1 ? `${plural(names.length, noun)} (${listed})` : prefix + listed, value };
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
