// What a tool's line shares with an item's.
import './line.css';
import type { KeyboardEvent, ReactNode } from 'react';
import { plainLine } from '../../shared/inventory/format.ts';
import { Tag } from '../parts/controls.tsx';
import { stepThrough } from '../parts/focus.ts';
import type { LineTag } from './tags.ts';

const CONTROLS = ['button.line-autonomy', '.switch:enabled', '.tool-name button'];

/** A line that lacks the same control gives the next one it has, since a long list has drawn only the lines nearby. */
export function stepThroughLines(event: KeyboardEvent<HTMLElement>): void {
  const own = CONTROLS.findIndex((kind) => (event.target as HTMLElement).matches(kind));
  stepThrough('.tool', event, (line) =>
    CONTROLS.slice(own)
      .map((kind) => line.querySelector<HTMLElement>(kind))
      .find(Boolean),
  );
}

export function LineName({ name, summary, onOpen }: { name: string; summary: string; onOpen(): void }): ReactNode {
  const said = plainLine(summary);
  return (
    <div className="tool-name wrapping">
      <button type="button" className="clip" title={name} aria-label={`Details of ${name}`} onClick={onOpen}>
        <code>{name}</code>
      </button>
      <span className="clip" title={said}>
        {said}
      </span>
    </div>
  );
}

export function LineTags({ tags }: { tags: LineTag[] }): ReactNode {
  return tags.map(({ label, tone, reason }) => (
    <Tag key={label} tone={tone} title={reason}>
      {label}
    </Tag>
  ));
}
