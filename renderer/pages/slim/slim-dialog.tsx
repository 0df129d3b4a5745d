import { isSlimmed, type SlimMode } from '../../../shared/inventory/slim-settings.ts';
import { CapField } from './cap-field.tsx';
import './slim.css';
import { Lightbulb, Repeat } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type SlimEdits, sameSlim, savedSlim, settingsOf } from '../../../shared/changes/slim.ts';
import { plainLine } from '../../../shared/inventory/format.ts';
import type { Server } from '../../../shared/inventory/inventory.ts';
import type { SlimChoice, SlimPreview } from '../../../shared/slim.ts';
import { Modal, type ModalProps } from '../../common/modal.tsx';
import { ConnectButton, ServerMark, ServerStatus, ServerTrouble } from '../../common/server-status.tsx';
import { useProse } from '../../common/short-paths.ts';
import { Callout } from '../../parts/callout.tsx';
import { Loading } from '../../parts/loading.tsx';
import { useInventory } from '../../state/drafted-context.tsx';
import { draftedSlim, MODE_TITLES } from '../../state/slim-settings.ts';
import { addChanges, closeDialog, useStore } from '../../state/store.ts';
import { ModeCards } from './mode-cards.tsx';
import { ToolList } from './tool-list.tsx';
import { usePreview } from './use-preview.ts';

function Frame({ server, ...rest }: { server: Server } & Partial<ModalProps>): ReactNode {
  const { client } = useInventory();
  return (
    <Modal
      wide
      guarded
      title={`Slim ${plainLine(server.name)}`}
      description={`Keep every tool and pay less: ${client.title} starts Tare's gateway in this server's place.`}
      onClose={closeDialog}
      {...rest}
    />
  );
}

function Unlisted({ server }: { server: Server }): ReactNode {
  const next = server.starts ? 'Connect it' : 'Switch it on and connect it';
  return (
    <Frame server={server}>
      <div className="slim-connect row">
        <ServerMark server={server} />
        <div className="titled">
          <h3>{next} to see what each mode saves</h3>
          <p role="status">
            <ServerStatus server={server} />
          </p>
        </div>
        <ConnectButton server={server} />
      </div>
      <ServerTrouble server={server} />
    </Frame>
  );
}

function Advice({ preview, choice }: { preview: SlimPreview; choice: SlimChoice }): ReactNode {
  const prose = useProse();
  const { recommended, reason } = preview;
  return (
    <div className="slim-advice quiet">
      <Lightbulb />
      <p>
        {recommended ? (
          <>
            <b>{MODE_TITLES[recommended]} is recommended.</b> {prose(reason)}
          </>
        ) : (
          <b>{prose(reason)}</b>
        )}
      </p>
      {choice.mode !== 'off' && !reason.includes(choice.price) && (
        <>
          <Repeat />
          <p>
            <b>The price of {MODE_TITLES[choice.mode]}.</b> {prose(choice.price)}
          </p>
        </>
      )}
    </div>
  );
}

function Listed({ server }: { server: Server }): ReactNode {
  const prose = useProse();
  const saved = savedSlim(server);
  const current = useStore(({ draft }) => draftedSlim(draft.changes, server))?.settings ?? saved;
  const [edits, setEdits] = useState<SlimEdits>(
    current.mode === 'off' ? { ...saved, maxResult: current.maxResult } : current,
  );
  const [isCapWrong, setCapWrong] = useState(false);
  const { preview, error, stale } = usePreview(server.name, edits);
  const untouched = !isSlimmed(saved) && !isSlimmed(current);
  const [picked, pick] = useState<SlimMode | null>(untouched ? null : current.mode);
  // Settled once, so that an edit which changes the advice does not change the mode.
  if (preview && picked === null) pick(preview.recommended ?? 'off');

  const mode = picked ?? 'off';
  const choice = preview?.choices.find((other) => other.mode === mode);
  const settings = settingsOf(mode, edits);
  const possible = preview !== null && preview.obstacle === null && (error === null || mode === 'off');
  const draft = (): void => {
    addChanges([{ kind: 'slim', name: server.name, settings }]);
    closeDialog();
  };
  const footer =
    preview && error ? (
      // Beside the button that it disables, since the list may be scrolled far down.
      <small className="danger spacer" role="alert">
        {prose(error)}
      </small>
    ) : (
      <small className="muted spacer">Try a mode on your own work before you rely on it.</small>
    );
  const disabled = !possible || isCapWrong || sameSlim(settings, current);

  return (
    <Frame server={server} footer={footer} confirm={{ label: 'Add to draft', disabled, onClick: draft }}>
      {!preview && error && <Callout tone="danger">{prose(error)}</Callout>}
      {!preview && !error && <Loading>Weighing each mode…</Loading>}
      {preview && choice && (
        <div className="slim stack" aria-busy={stale}>
          {preview.obstacle && <Callout tone="warning">{prose(preview.obstacle)}</Callout>}
          <ModeCards preview={preview} mode={mode} saved={saved.mode} onPick={pick} />
          <Advice preview={preview} choice={choice} />
          {choice.notes.length > 0 && (
            <Callout tone="accent">
              {[...new Set(choice.notes)].map((note) => (
                <p key={note}>{prose(note)}</p>
              ))}
            </Callout>
          )}
          <CapField
            value={edits.maxResult}
            onChange={(maxResult) => setEdits({ ...edits, maxResult })}
            onWrong={setCapWrong}
          />
          {mode !== 'off' && <ToolList choice={choice} edits={edits} onEdits={setEdits} />}
        </div>
      )}
    </Frame>
  );
}

export function SlimDialog({ name }: { name: string }): ReactNode {
  const server = useInventory().servers.find((other) => other.name === name);
  if (!server) return null;
  return server.measuredAt === null ? <Unlisted server={server} /> : <Listed server={server} />;
}
