import './tool-list.css';
import { ChevronRight, Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { SlimEdits } from '../../../shared/changes/slim.ts';
import { formatCount, plainLine, plural } from '../../../shared/inventory/format.ts';
import type { SlimChoice, SlimPlacement } from '../../../shared/slim.ts';
import { Button, Tag } from '../../parts/controls.tsx';
import { formatExact } from '../../parts/figures.ts';
import { stepThrough } from '../../parts/focus.ts';
import { Menu, MenuChoices } from '../../parts/menu.tsx';
import { editedTools, editOf, withEdit } from '../../state/slim-settings.ts';
import { isFoundBySearch } from '../../state/wrappers.ts';
import { ToolEditor, type ToolEditorProps } from './tool-editor.tsx';

/** Lines drawn at a time, so that typing stays quick with hundreds of tools. */
const PAGE_OF_LINES = 50;

interface Filter {
  value: string;
  title: string;
  takes(placement: SlimPlacement): boolean;
}

const ALL: Filter = { value: 'all', title: 'All tools', takes: () => true };

function filtersOf({ placements }: SlimChoice, edited: ReadonlySet<string>): Filter[] {
  const wrappers = [...new Set(placements.flatMap(({ inside }) => inside ?? []))].sort();
  const whole: Filter = {
    value: 'whole',
    title: 'Under their own names',
    takes: ({ inside, enabled }) => enabled && !inside,
  };
  return [
    ALL,
    { value: 'edited', title: 'Edited', takes: ({ name }) => edited.has(name) },
    ...(wrappers.length > 0 ? [whole] : []),
    ...wrappers.map(
      (name): Filter => ({
        value: `in ${name}`,
        title: `In ${plainLine(name)}`,
        takes: ({ inside }) => inside === name,
      }),
    ),
  ];
}

function Place({ placement, mode, edit }: ToolEditorProps): ReactNode {
  if (!placement.enabled) return <Tag>off</Tag>;
  if (mode === 'trim' || (mode === 'brief' && !edit.unwrapped) || isFoundBySearch(placement)) return null;
  if (placement.inside) {
    return <Tag tone={edit.domain === null ? 'plain' : 'accent'}>in {plainLine(placement.inside)}</Tag>;
  }
  if (edit.unwrapped) return <Tag tone="accent">whole</Tag>;
  return (
    <Tag tone="strong" title={plainLine(placement.keptWhole ?? '')}>
      own name
    </Tag>
  );
}

function Line({ open, onToggle, ...props }: ToolEditorProps & { open: boolean; onToggle(): void }): ReactNode {
  const { placement, edit, mode } = props;
  const name = plainLine(placement.name);
  const why = mode !== 'trim' && placement.enabled && !edit.unwrapped ? placement.keptWhole : null;
  return (
    <li aria-label={name} data-on={placement.enabled}>
      <button
        type="button"
        className="slim-line row"
        aria-expanded={open}
        onClick={onToggle}
        onKeyDown={(event) => stepThrough('.slim-line', event)}
      >
        <ChevronRight className="chevron" />
        <code className="clip" title={name}>
          {name}
        </code>
        <span className="clip muted">
          {plainLine((why ?? edit.description ?? placement.description).slice(0, 200))}
        </span>
        {edit.description !== null && <Tag tone="accent">rewritten</Tag>}
        <Place {...props} />
        {isFoundBySearch(placement) ? (
          <span className="slim-tokens muted">found by search</span>
        ) : (
          <span className="slim-tokens">
            {placement.enabled || placement.tokens > 0 ? formatExact(placement.tokens) : ''}
          </span>
        )}
      </button>
      {open && <ToolEditor {...props} />}
    </li>
  );
}

interface ToolListProps {
  choice: SlimChoice;
  edits: SlimEdits;
  onEdits(edits: SlimEdits): void;
}

/** In the server's order, so that no line moves while it is edited. */
export function ToolList({ choice, edits, onEdits }: ToolListProps): ReactNode {
  const [query, setQuery] = useState('');
  const [picked, pick] = useState(ALL.value);
  const [opened, setOpened] = useState<string | null>(null);
  const [limit, setLimit] = useState(PAGE_OF_LINES);
  const { placements, mode } = choice;
  const filters = filtersOf(choice, editedTools(edits));
  const filter = filters.find(({ value }) => value === picked) ?? ALL;
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = placements.filter((placement) => {
    const text = `${placement.name} ${placement.description}`.toLowerCase();
    // An edit may take the open tool out of the filter.
    return words.every((word) => text.includes(word)) && (filter.takes(placement) || placement.name === opened);
  });
  const domains = [...new Set(placements.map(({ domain }) => domain))].filter(Boolean).sort();
  const hidden = matches.length - limit;

  return (
    <section className="slim-tools stack" aria-label="Tools">
      <div className="slim-toolbar row">
        <label className="search row">
          <Search className="muted" />
          <input
            type="search"
            aria-label="Find a tool"
            placeholder={`Search ${plural(placements.length, 'tool')}`}
            value={query}
            onChange={(event) => setQuery(event.target.value)}
            onKeyDown={(event) => event.key === 'Escape' && setQuery('')}
          />
        </label>
        <Menu trigger={filter.title}>
          <MenuChoices
            heading="Show"
            value={filter.value}
            choices={filters.map(({ value, title, takes }) => ({
              value,
              title: `${title} · ${formatCount(placements.filter(takes).length)}`,
            }))}
            onPick={(value) => {
              pick(value);
              setOpened(null);
            }}
          />
        </Menu>
      </div>
      {matches.length === 0 ? (
        <p className="nothing">No tool matches.</p>
      ) : (
        <ul className="framed divided">
          {matches.slice(0, limit).map((placement) => (
            <Line
              key={placement.name}
              {...{ placement, mode, domains }}
              edit={editOf(edits, placement.name)}
              open={placement.name === opened}
              onToggle={() => setOpened(placement.name === opened ? null : placement.name)}
              onEdit={(change) => onEdits(withEdit(edits, placement.name, change))}
            />
          ))}
        </ul>
      )}
      {hidden > 0 && (
        <p className="slim-toolbar row">
          <Button look="small" onClick={() => setLimit(limit + PAGE_OF_LINES)}>
            Show {formatCount(Math.min(hidden, PAGE_OF_LINES))} more
          </Button>
          <small className="muted">{plural(hidden, 'tool')} not shown</small>
        </p>
      )}
    </section>
  );
}
