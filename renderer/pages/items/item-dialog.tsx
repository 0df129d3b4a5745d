import { type ReactNode, useCallback } from 'react';
import { changeId } from '../../../shared/changes/change.ts';
import { itemChange } from '../../../shared/changes/item.ts';
import { formatAge, formatPercent, formatTokens, plainLine } from '../../../shared/inventory/format.ts';
import type { Source } from '../../../shared/inventory/inventory.ts';
import { descendantsOf, ITEM_LABELS, type Item, itemWithId } from '../../../shared/inventory/items.ts';
import type { ItemDetail } from '../../../shared/ipc.ts';
import { ConfigFile } from '../../common/config-file.tsx';
import { type Cell, Cells, Keep, Reasons } from '../../common/details.tsx';
import { Modal } from '../../common/modal.tsx';
import { useProse, useShortPath } from '../../common/short-paths.ts';
import { tagsOfItem } from '../../common/tags.ts';
import { useAnswer } from '../../common/use-answer.ts';
import { Callout } from '../../parts/callout.tsx';
import { Button } from '../../parts/controls.tsx';
import { formatExact } from '../../parts/figures.ts';
import { useNow } from '../../parts/use-now.ts';
import { openInEditor } from '../../state/desktop.ts';
import { useInventory } from '../../state/drafted-context.tsx';
import { useFigure } from '../../state/figure.ts';
import { hasSwitch, type ItemState, shownTokens, useItemState, useItemStates } from '../../state/item-state.ts';
import { closeDialog, useStore } from '../../state/store.ts';
import { ItemSwitch, useItemUse } from './item-line.tsx';
import { ItemText, Weights } from './item-text.tsx';
import { describeBrought } from './rows.ts';

const OWNERS: Record<Source['scope'], string | null> = {
  local: 'yours, in this project',
  project: "the project's",
  user: 'yours, in every project',
  managed: "your organisation's",
  plugin: null,
  environment: 'from a variable',
};

const figureOf = (tokens: number | null): string => (tokens === null ? formatTokens(null) : formatExact(tokens));

function cellsOf(
  item: Item,
  { enabled, tokens, upfront }: ItemState,
  detail: ItemDetail | null,
  request: number,
): Cell[] {
  const place = item.inTool ? `tokens, listed in the tool ${plainLine(item.inTool.name)}` : 'tokens in every request';
  const cells: Cell[] = [['Up front', figureOf(upfront), place]];
  const later = item.later && `tokens, ${plainLine(item.later)}`;
  const waits = enabled && later && upfront === 0 && !detail?.later;
  if (waits) return [...cells, ['Later', figureOf(tokens), later]];
  if (tokens !== upfront)
    cells.push(['Whole', figureOf(tokens), enabled ? 'tokens, if all of it were sent' : 'tokens, once it is on']);
  if (cells.length === 1 && upfront && !later) cells.push(['Share', formatPercent(upfront, request), 'of the request']);
  if (later && detail) cells.push(['Later', detail.later ? formatExact(detail.later.tokens) : 'unknown', later]);
  return cells;
}

function Origin({ item: { kind, source, parent, seenAt } }: { item: Item }): ReactNode {
  const [inventory, shortPath, now] = [useInventory(), useShortPath(), useNow()];
  const above = itemWithId(inventory, parent ?? '');
  const facts = [
    ITEM_LABELS[kind].noun.replace(/^./, (letter) => letter.toUpperCase()),
    above ? `comes with the ${ITEM_LABELS[above.kind].noun} ${shortPath(above.name)}` : source && OWNERS[source.scope],
    seenAt === undefined
      ? !source && `comes with ${inventory.client.title}`
      : `seen in a session ${formatAge(seenAt, now)}`,
  ];
  return (
    <>
      {facts.filter(Boolean).join(' · ')}
      {source && ' · '}
      {source && <ConfigFile file={source.file} />}
    </>
  );
}

/** What its switch does on top of the rest of the draft. That is not its size where a listing refills, or a tool grows. */
function Effect({ item }: { item: Item }): ReactNode {
  const draft = useStore((state) => state.draft);
  const prose = useProse();
  const ask = useCallback(() => {
    const changes = draft.changes.filter((change) => changeId(change) !== item.id);
    return window.tare.getFigures({ draft: { ...draft, changes }, alternatives: [[itemChange(item, !item.enabled)]] });
  }, [draft, item]);
  const answer = useAnswer(ask);
  const [figure] = answer && 'value' in answer ? answer.value : [];
  const move = `Switching it ${item.enabled ? 'off' : 'on'}`;
  if (!figure) return <p className="muted">{answer && 'error' in answer ? prose(answer.error) : `${move} …`}</p>;
  const { saving, caveat, causes, blocked } = figure;
  if (blocked) return <p className="muted">{move} needs more than a setting of its own. The review says what.</p>;
  const outcome = saving
    ? `${saving > 0 ? 'saves' : 'adds'} ${formatTokens(Math.abs(saving))} a request`
    : 'makes no difference up front';
  return (
    <p className={item.enabled && (saving ?? 0) < 0 ? 'warning' : 'item-effect muted'}>
      {saving !== null && <b>{`${move} ${outcome}. `}</b>}
      {prose([...causes, caveat].filter(Boolean).join(' '))}
    </p>
  );
}

function Brought({ item }: { item: Item }): ReactNode {
  const [inventory, stateOf, { shares }] = [useInventory(), useItemStates(), useFigure()];
  const shortPath = useShortPath();
  const lines = [
    ...descendantsOf(inventory, item).map((own) => ({ title: shortPath(own.name), tokens: shownTokens(stateOf(own)) })),
    ...inventory.servers
      .filter(({ parent }) => parent === item.id)
      .map(({ name }) => ({ title: name, tokens: shares.get(name)?.upfront ?? null })),
  ].flatMap(({ title, tokens }) => (tokens === null ? [] : { title, tokens }));
  return (
    <Weights
      title={`It brings ${describeBrought(inventory, item)}`}
      item={item}
      lines={lines.sort((one, other) => other.tokens - one.tokens)}
    />
  );
}

function Details({ item }: { item: Item }): ReactNode {
  const [state, use, shortPath, prose] = [useItemState(item), useItemUse(item), useShortPath(), useProse()];
  const file = useStore(({ view }) => view?.readFiles.find((read) => read === item.source?.file));
  const answer = useAnswer(useCallback(() => window.tare.describeItem({ id: item.id }), [item]));
  const detail = answer && 'value' in answer ? answer.value : null;
  const { request } = useFigure().after;
  const { hasUse, isBundle } = ITEM_LABELS[item.kind];
  const lock = item.fixed ? [{ label: 'no switch', tone: 'plain' as const, reason: `${item.fixed}.` }] : [];
  return (
    <Modal
      wide
      title={<code>{shortPath(item.name)}</code>}
      description={<Origin item={item} />}
      onClose={closeDialog}
      footer={
        <>
          {file && <Button onClick={() => openInEditor(file)}>Open in editor</Button>}
          <span className="spacer" />
          {state.enabled ? 'On' : 'Off'}
          <ItemSwitch item={item} state={state} />
        </>
      }
    >
      <Cells cells={cellsOf(item, state, detail, request)} />
      {hasUse && <Keep id={item.id} use={use?.text ?? null} />}
      <Reasons tags={[...tagsOfItem(item, state), ...lock]} />
      {hasSwitch(item, state) && <Effect item={item} />}
      {answer && 'error' in answer && <Callout tone="danger">{prose(answer.error)}</Callout>}
      {isBundle && <Brought item={item} />}
      {detail && <ItemText item={item} detail={detail} />}
    </Modal>
  );
}

export function ItemDialog({ id }: { id: string }): ReactNode {
  const item = itemWithId(useInventory(), id);
  return item && <Details item={item} />;
}
