import type { ReactNode } from 'react';
import { formatCount, formatShort, formatTokens, plainLine } from '../../shared/format.ts';
import { colourOf } from '../parts/colours.ts';
import { Dot, serverTitle } from '../parts/server-status.tsx';
import { useSheet } from '../state/sheet-context.tsx';

/** The context window, split by server, with what the draft saves hatched. */
export function ContextBar(): ReactNode {
  const { inventory, saved, drafted, unknown } = useSheet();
  const { upfront, loaded } = drafted.totals;
  const size = inventory.model.window;
  const saving = Math.max(0, saved.totals.upfront - upfront);
  const deferred = drafted.defers ? Math.max(0, loaded - upfront - saving) : 0;
  const scale = Math.max(1, size ?? 0, upfront + saving, size === null ? upfront + saving + deferred : 0);
  const width = (tokens: number): string => `${(Math.min(tokens, scale) / scale) * 100}%`;

  // In the saved order, so that the parts shrink in place as switches move.
  const savedWeight = (server: string | null): number => saved.shares.get(server)?.upfront ?? 0;
  const parts = [...drafted.shares]
    .filter(([, share]) => share.upfront > 0)
    .sort(([a], [b]) => savedWeight(b) - savedWeight(a))
    .map(([server, share]) => ({
      key: JSON.stringify(server),
      title: serverTitle(server),
      colour: colourOf(inventory, server),
      tokens: share.upfront,
    }));

  return (
    <div className="context">
      <div className="context-bar" aria-hidden>
        {parts.map(({ key, title, colour, tokens }) => (
          <span
            key={key}
            title={`${title}: ${formatCount(tokens)}`}
            style={{ width: width(tokens), background: colour }}
          />
        ))}
        {saving > 0 && <span className="hatched" style={{ width: width(saving) }} />}
        {deferred > 0 && (
          <span className="deferred" style={{ width: width(Math.min(deferred, scale - upfront - saving)) }} />
        )}
        {size !== null && size < scale && <i className="context-limit" style={{ left: width(size) }} />}
      </div>
      <div className="context-foot">
        <ul className="legend" aria-label="Tokens in every request, by server">
          {parts.map(({ key, title, colour, tokens }) => (
            <li key={key}>
              <Dot colour={colour} />
              {title} ~{formatShort(tokens)}
            </li>
          ))}
          {unknown.map(({ name }) => (
            <li key={name}>
              <Dot colour={null} />
              {plainLine(name)}: {formatTokens(null)}
            </li>
          ))}
          {saving > 0 && (
            <li>
              <span className="dot hatched" />
              saved ~{formatShort(saving)}
            </li>
          )}
          {deferred > 0 && (
            <li>
              <span className="dot deferred" />
              if all were loaded
            </li>
          )}
        </ul>
        {size !== null && <span className="unbroken">{formatShort(size).replace('.0 ', ' ')} window</span>}
      </div>
    </div>
  );
}
