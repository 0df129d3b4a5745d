// What a tool's details share with an item's.
import './details.css';
import type { ReactNode } from 'react';
import { plainLine } from '../../shared/inventory/format.ts';
import { Switch, Tag } from '../parts/controls.tsx';
import { attempt } from '../state/engine.ts';
import { receiveView, useStore } from '../state/store.ts';
import { ConfigFile } from './config-file.tsx';
import { useProse } from './short-paths.ts';
import type { LineTag } from './tags.ts';

export type Cell = [term: string, value: string, note: string];

export function Cells({ cells, children }: { cells: Cell[]; children?: ReactNode }): ReactNode {
  return (
    <dl className="tool-figures framed">
      {cells.map(([term, value, note]) => (
        <div key={term}>
          <dt>{term}</dt>
          <dd>
            <b>{value}</b> <small>{note}</small>
          </dd>
        </div>
      ))}
      {children}
    </dl>
  );
}

export function Reasons({ tags }: { tags: LineTag[] }): ReactNode {
  const prose = useProse();
  return tags.map(({ label, tone, reason, rule }) => (
    <p key={label} className="tool-reason">
      <Tag tone={tone}>{label}</Tag>{' '}
      {rule ? (
        <span>
          Switched off by <code>{plainLine(rule.text)}</code> in <ConfigFile file={rule.file} />.
        </span>
      ) : (
        prose(reason)
      )}
    </p>
  ));
}

const keep = (id: string, kept: boolean): Promise<void> =>
  attempt(async () => {
    const others = (useStore.getState().view?.preferences.keep ?? []).filter((other) => other !== id);
    receiveView(await window.tare.setPreferences({ keep: kept ? [...others, id] : others }));
  });

/** Its use, beside the mark that has Fit leave it on. `use` is null with no history. */
export function Keep({ id, use }: { id: string; use: string | null }): ReactNode {
  const kept = useStore(({ view }) => view?.preferences.keep.includes(id) ?? false);
  return (
    <div className="tool-keep row">
      <p>
        <span className="muted">In this project:</span> {use ?? 'use unknown, as there is no history'}
      </p>
      <span>
        Keep <span className="muted">when fitting to a budget</span>
      </span>
      <Switch label="Keep when fitting to a budget" on={kept} onSwitch={(on) => keep(id, on)} />
    </div>
  );
}
