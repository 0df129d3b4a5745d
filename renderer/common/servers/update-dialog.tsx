import './server-updates.css';
import './reviewed-entries.css';
import { lazy, type ReactNode, Suspense } from 'react';
import { formatTokens, plainLine, plural } from '../../../shared/inventory/format.ts';
import type { Server, ServerUpdate } from '../../../shared/inventory/inventory.ts';
import { Button } from '../../parts/controls.tsx';
import { focusPage } from '../../parts/focus.ts';
import { attempt } from '../../state/engine.ts';
import { receiveView } from '../../state/store.ts';
import { Modal } from '../modal.tsx';

/** Its library would slow every launch, for a dialog that is seldom opened. */
const DescriptionDiff = lazy(async () => ({ default: (await import('./description-diff.tsx')).DescriptionDiff }));

export const formatDifference = (tokens: number): string =>
  tokens === 0 ? 'same size' : formatTokens(Math.abs(tokens)).replace('~', tokens > 0 ? '+' : '−');

/** "2 tools added, 1 removed · +420 tokens" */
export function describeUpdate(update: ServerUpdate): string {
  const counts = (['added', 'removed', 'changed'] as const)
    .filter((kind) => update[kind].length > 0)
    .map((kind, position) => `${position === 0 ? plural(update[kind].length, 'tool') : update[kind].length} ${kind}`);
  return `${counts.join(', ')} · ${formatDifference(update.tokens)}`;
}

export const dismissUpdate = ({ name }: Server): Promise<void> =>
  attempt(async () => {
    receiveView(await window.tare.dismissUpdate({ server: name }));
    focusPage();
  });

interface Line {
  name: string;
  tokens: number;
  description?: ServerUpdate['changed'][number]['description'];
}

function Lines({ title, lines }: { title: string; lines: readonly Line[] }): ReactNode {
  if (lines.length === 0) return null;
  return (
    <section className="update-part stack" aria-label={title}>
      <h3>{title}</h3>
      <ul className="reviewed-entries divided framed">
        {lines.map(({ name, tokens, description }) => (
          <li key={name} className="row wrapping">
            <code className="clip">{plainLine(name)}</code>
            <small>
              {description === null && 'its schema · '}
              {formatDifference(tokens)}
            </small>
            {description && (
              <Suspense>
                <DescriptionDiff {...description} />
              </Suspense>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}

interface UpdateDialogProps {
  server: Server;
  update: ServerUpdate;
  onClose(): void;
}

export function UpdateDialog({ server, update, onClose }: UpdateDialogProps): ReactNode {
  return (
    <Modal
      wide
      title={`What changed in ${plainLine(server.name)}`}
      description={`${describeUpdate(update)}, with all its tools on and loaded.`}
      onClose={onClose}
      footer={<Button onClick={() => dismissUpdate(server)}>Dismiss this update</Button>}
    >
      <Lines title="Added" lines={update.added} />
      <Lines title="Removed" lines={update.removed.map(({ name, tokens }) => ({ name, tokens: -tokens }))} />
      <Lines title="Changed" lines={update.changed} />
    </Modal>
  );
}
