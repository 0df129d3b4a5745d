import type { ReactNode } from 'react';
import { formatTokens, plainLine, plainText } from '../../../shared/inventory/format.ts';
import type { Item } from '../../../shared/inventory/items.ts';
import type { ItemDetail, ShownWording } from '../../../shared/ipc.ts';
import { colourOfPart } from '../../parts/colours.ts';
import { formatExact } from '../../parts/figures.ts';
import { Meter, plainFill } from '../../parts/meter.tsx';
import { Scrolling } from '../../parts/scrolling.tsx';
import { useInventory } from '../../state/drafted-context.tsx';

const MOST_LINES = 10;

function Wording({ title, pieces }: { title: string; pieces: ShownWording }): ReactNode {
  const { client } = useInventory();
  return (
    <section className="tool-text" aria-label={title}>
      <h3>{title}</h3>
      <Scrolling as="pre" className="code item-text">
        {pieces.map((piece, at) =>
          typeof piece === 'string' ? (
            plainText(piece)
          ) : (
            <span key={at} className="item-wording">
              {formatTokens(piece)} in {client.title}'s own words, of which Tare keeps only the size
            </span>
          ),
        )}
      </Scrolling>
    </section>
  );
}

interface WeightsProps {
  title: string;
  item: Item;
  /** The heaviest first. */
  lines: ItemDetail['sections'];
}

export function Weights({ title, item, lines }: WeightsProps): ReactNode {
  if (lines.length === 0) return null;
  const rest = lines.length > MOST_LINES + 1 ? lines.slice(MOST_LINES) : [];
  const more = { title: `${rest.length} more`, tokens: rest.reduce((sum, { tokens }) => sum + tokens, 0) };
  const shown = rest.length > 0 ? [...lines.slice(0, MOST_LINES), more] : lines;
  const scale = Math.max(1, ...shown.map(({ tokens }) => tokens));
  return (
    <section className="item-weights stack" aria-label={title}>
      <h3>{title}</h3>
      <ul>
        {shown.map((line, at) => (
          <li key={at} className="row">
            <span className="clip spacer">{plainLine(line.title)}</span>
            <Meter fill={plainFill(colourOfPart(item.kind), line.tokens / scale)} />
            <span className="figure" data-unit=" tokens">
              {formatExact(line.tokens)}
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function ItemText({
  item,
  detail: { whole, sent, later, sections },
}: {
  item: Item;
  detail: ItemDetail;
}): ReactNode {
  if (!whole) {
    const seen = item.seenAt !== undefined;
    return (
      <p className="muted">
        {seen ? 'Of what a session shows, Tare keeps the count and not the text.' : 'Tare does not know its text.'}
      </p>
    );
  }
  const when = plainLine(item.later ?? '');
  const waits = sent?.length === 0 && !item.reduced && !later && when;
  return (
    <>
      <Weights title="Sections by weight" item={item} lines={sections} />
      {sent && sent.length > 0 && <Wording title="What the model gets" pieces={sent} />}
      {whole.length > 0 && (
        <Wording
          title={waits ? `What the model gets ${when}` : sent ? 'Its whole text' : 'What the model gets'}
          pieces={whole}
        />
      )}
      {later && <Wording title={`What loads ${when}`} pieces={[later.text]} />}
    </>
  );
}
