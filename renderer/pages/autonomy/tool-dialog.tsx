import { type ReactNode, useEffect, useState } from 'react';
import { ROW_TITLES, ROWS } from '../../../shared/base/rows.ts';
import { formatResults, usesOf } from '../../../shared/budget/usage.ts';
import { formatCount, formatTokens, plainLine, plainText } from '../../../shared/inventory/format.ts';
import type { Tool } from '../../../shared/inventory/inventory.ts';
import { toolWithId } from '../../../shared/inventory/tool-index.ts';
import type { ToolDetail } from '../../../shared/ipc.ts';
import { type Cell, Cells, Keep, Reasons } from '../../common/details.tsx';
import { Modal } from '../../common/modal.tsx';
import { serverTitle } from '../../common/server-status.tsx';
import { tagsOf } from '../../common/tags.ts';
import { Bullets } from '../../parts/bullets.tsx';
import { Callout } from '../../parts/callout.tsx';
import { Segments } from '../../parts/controls.tsx';
import { formatExact } from '../../parts/figures.ts';
import { Menu, MenuAction, MenuActions, MenuChoices } from '../../parts/menu.tsx';
import { Scrolling } from '../../parts/scrolling.tsx';
import { useDrafted } from '../../state/drafted-context.tsx';
import { isAdjustable, type ToolState } from '../../state/drafted-inventory.ts';
import { failureText, moveTool } from '../../state/engine.ts';
import { closeDialog, setAutonomy, useStore } from '../../state/store.ts';
import { isFoundBySearch } from '../../state/wrappers.ts';
import { AUTONOMY_TITLES } from './tally.ts';
import { ToolSwitch } from './tool-line.tsx';
import { useUses } from './usage.tsx';

const LAYOUTS = { indented: 'Indented', sent: 'As sent' };
const SETTABLE = { runs: AUTONOMY_TITLES.runs, asks: AUTONOMY_TITLES.asks };
const FORMS = { whole: 'the whole definition', line: 'one line, until it is loaded', nothing: 'nothing' };

const isSearched = (tool: Tool): boolean => tool.deferred?.tokens === 0;

/** Null for a definition that the client writes as prose or code. */
function indent(definition: string | null): string | null {
  try {
    return definition && JSON.stringify(JSON.parse(definition), null, 2);
  } catch {
    return null;
  }
}

function RowPicker({ tool }: { tool: Tool }): ReactNode {
  if (tool.server === null) return <span className="muted">Row: {ROW_TITLES[tool.row]}</span>;
  return (
    <Menu align="start" trigger={`Row: ${ROW_TITLES[tool.row]}`}>
      <MenuChoices
        heading="Move to"
        value={tool.row}
        choices={ROWS.map((value) => ({ value, title: ROW_TITLES[value] }))}
        onPick={(row) => moveTool(tool, row)}
      />
      {tool.moved && (
        <MenuActions>
          <MenuAction onPick={() => moveTool(tool, null)}>Put it back</MenuAction>
        </MenuActions>
      )}
    </Menu>
  );
}

function cellsOf(tool: Tool, { tokens, upfront, form }: ToolState): Cell[] {
  if (isFoundBySearch(tool)) return [['Definition', 'Found by search', 'added to the history when found']];
  if (tool.inside && tokens !== null) {
    const deferred: Cell[] =
      form === 'whole' ? [] : [['Up front', formatExact(upfront ?? 0), 'until that tool is loaded']];
    return [['Its line', formatExact(tokens), `tokens in ${plainLine(tool.inside)}`], ...deferred];
  }
  const searched = form !== 'whole' && !tool.dropped && isSearched(tool);
  return [
    ['Definition', tokens === null ? formatTokens(null) : formatExact(tokens), 'tokens, as this client sends it'],
    [
      'Up front',
      upfront === null ? formatTokens(null) : formatExact(upfront),
      searched ? 'found only by search' : FORMS[form],
    ],
    ...(tool.lookup !== undefined && form !== 'whole'
      ? [['Look-up', formatExact(tool.lookup), 'added to the history when found'] satisfies Cell]
      : []),
  ];
}

function Figures({ tool, state }: { tool: Tool; state: ToolState }): ReactNode {
  const basis = state.autonomyPending ? 'after Apply' : "by the client's rules";
  return (
    <Cells cells={cellsOf(tool, state)}>
      <div>
        <dt>When called</dt>
        <dd>
          {isAdjustable(tool, state) ? (
            <Segments<string>
              label="When called"
              value={state.autonomy}
              titles={SETTABLE}
              onPick={(picked) => setAutonomy([tool], picked === 'runs' ? 'runs' : 'asks')}
            />
          ) : (
            <b>{AUTONOMY_TITLES[state.autonomy]}</b>
          )}{' '}
          <small>
            {state.on ? basis : 'once it is switched on'}
            {state.on && state.autonomy === 'refused' && ', refused'}
          </small>
        </dd>
      </div>
    </Cells>
  );
}

function Use({ tool }: { tool: Tool }): ReactNode {
  const { use } = useUses()(tool);
  const results = useStore(({ view }) => view?.usage?.here && usesOf(view.usage.here).get(tool.wireName)?.results);
  return (
    <>
      <Keep id={tool.id} use={use} />
      {results && (
        <p className="muted">
          Added to conversations here, by an estimate from their size: {formatCount(results.count)}{' '}
          {formatResults(results).replace(' ', ', ')}.
        </p>
      )}
    </>
  );
}

function lineTitleOf(tool: Tool): string {
  if (tool.inside) return `Its line in ${plainLine(tool.inside)}`;
  return isSearched(tool) ? 'What a look-up returns' : 'While it is deferred';
}

function Definition({ tool }: { tool: Tool }): ReactNode {
  const [detail, setDetail] = useState<ToolDetail | { error: string } | null>(null);
  const [layout, setLayout] = useState<keyof typeof LAYOUTS>('indented');
  useEffect(() => {
    const { server, name, tokens } = tool;
    if (tokens === null) return;
    window.tare.describeTool({ server, name }).then(setDetail, (error) => setDetail({ error: failureText(error) }));
  }, [tool]);

  if (tool.tokens === null) return <p className="muted">Tare knows only its name until its server connects.</p>;
  if (!detail) return null;
  if ('error' in detail) return <Callout tone="danger">{plainText(detail.error)}</Callout>;
  const { description, line, json, hints } = detail;
  const indented = indent(json);
  const lineTitle = lineTitleOf(tool);
  return (
    <>
      {description && (
        <Scrolling as="p" className="tool-description">
          {plainText(description)}
        </Scrolling>
      )}
      {hints.length > 0 && (
        <section className="tool-hints" aria-label="For the server's author">
          <h3>Only the server's author can mend this</h3>
          <Bullets muted lines={hints.map(plainLine)} />
        </section>
      )}
      {line !== null && line !== json && (
        <section className="tool-text" aria-label={lineTitle}>
          <h3>{lineTitle}</h3>
          <pre className="code">{plainText(line)}</pre>
        </section>
      )}
      {json === null ? (
        tool.server === null && <p className="muted">Of a built-in, Tare keeps the count and not the text.</p>
      ) : (
        <section className="tool-text" aria-label="What the model gets">
          <h3>What the model gets{tool.inside && `: the tool ${plainLine(tool.inside)}`}</h3>
          {indented && <Segments label="Layout" value={layout} titles={LAYOUTS} onPick={setLayout} />}
          <pre className="code">{plainText(layout === 'sent' ? json : (indented ?? json))}</pre>
        </section>
      )}
    </>
  );
}

export function ToolDialog({ id }: { id: string }): ReactNode {
  const draftedInventory = useDrafted();
  const tool = toolWithId(draftedInventory.inventory, id);
  if (!tool) return null;
  const state = draftedInventory.stateOf(tool);
  return (
    <Modal
      wide
      title={<code>{plainLine(tool.name)}</code>}
      description={
        <>
          {serverTitle(tool.server)} · {tool.inside ? 'called through' : 'sent as'}{' '}
          <code>{plainLine(tool.inside ?? tool.wireName)}</code>
        </>
      }
      onClose={closeDialog}
      footer={
        <>
          <RowPicker tool={tool} />
          <span className="spacer" />
          {state.on ? 'On' : 'Off'}
          <ToolSwitch tool={tool} state={state} />
        </>
      }
    >
      <Figures tool={tool} state={state} />
      <Use tool={tool} />
      <Reasons tags={tagsOf(tool, state)} />
      <Definition tool={tool} />
    </Modal>
  );
}
