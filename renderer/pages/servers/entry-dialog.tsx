import { fieldsIn } from '../../../shared/base/spec-fields.ts';
import './entry-form.css';
import { type ReactNode, useId, useMemo, useState } from 'react';
import type { FileDiff } from '../../../shared/changes/draft.ts';
import { formatList, plainLine } from '../../../shared/inventory/format.ts';
import { ConfigFile } from '../../common/config-file.tsx';
import { Modal } from '../../common/modal.tsx';
import { TeamTag } from '../../common/scope-picker.tsx';
import { entryOf, formOf } from '../../common/servers/entry-form.ts';
import { useProse } from '../../common/short-paths.ts';
import { Callout } from '../../parts/callout.tsx';
import { Button } from '../../parts/controls.tsx';
import { entriesIn } from '../../state/changes.ts';
import { closeDialog, draftEntry, type EntryTask, leaveOut, useStore } from '../../state/store.ts';
import { EntryFields } from './entry-fields.tsx';
import { TrialPanel } from './trial-panel.tsx';
import { useTrial } from './use-trial.ts';

function Destination({ files }: { files: FileDiff[] }): ReactNode {
  return files.map(({ path, reachesTeam }, position) => (
    <span key={path}>
      {position === 0 ? 'Writes' : ' and'} <ConfigFile file={path} /> {reachesTeam && <TeamTag />}
    </span>
  ));
}

/** In a low window, the reason why a button did nothing would lie below the fold. */
function bringIntoView(element: HTMLElement | null): void {
  element?.closest('.callout')?.scrollIntoView({ block: 'nearest' });
}

interface StepProps {
  task: EntryTask;
  /** "2 of 3", where a snippet held several servers. */
  place: string | null;
  onDone(): void;
}

function EntryStep({ task, place, onDone }: StepProps): ReactNode {
  const { action } = task.entry;
  const formId = useId();
  const prose = useProse();
  const changes = useStore((state) => state.draft.changes);
  const [form, setForm] = useState(() => formOf(task));
  const [tried, setTried] = useState(false);
  const entry = useMemo(() => {
    const wanted = entryOf(form, task);
    if (typeof wanted === 'string' || action !== 'add') return wanted;
    const taken = entriesIn(changes).some((other) => other !== task.entry && other.name === wanted.name);
    return taken ? 'The draft already has a change to a server of that name. Choose another name.' : wanted;
  }, [form, action, changes, task]);
  const trial = useTrial(typeof entry === 'string' ? null : entry);
  const obstacles = typeof entry === 'string' && tried ? [entry] : trial.obstacles;

  const save = async (event: { preventDefault(): void }): Promise<void> => {
    event.preventDefault();
    setTried(true);
    const review = await trial.check();
    if (!review || typeof entry === 'string') return;
    if (review.files.length > 0) draftEntry(entry, task.entry);
    else leaveOut([entry]);
    onDone();
  };
  const connect = (): void => {
    setTried(true);
    void trial.connect();
  };

  const adds = action === 'add' && !changes.includes(task.entry);
  const title = action === 'add' ? 'Add a server' : `Change ${plainLine(task.entry.name)}`;
  const masked = action === 'change' && JSON.stringify(task.spec).includes('••••');
  return (
    <Modal
      wide
      guarded
      title={place ? `${title} · ${place}` : title}
      description={`Nothing is written until you review and apply the draft.${masked ? ' A secret shown as •••• stays as it is, unless you type over it.' : ''}`}
      onClose={closeDialog}
      footer={
        <>
          {place && <Button onClick={onDone}>Skip this one</Button>}
          <span className="spacer" />
        </>
      }
      confirm={{
        label: adds ? 'Add to draft' : 'Save to draft',
        type: 'submit',
        form: formId,
        disabled: trial.connecting,
      }}
    >
      <form id={formId} spellCheck={false} onSubmit={save}>
        <fieldset className="entry-fields" disabled={trial.connecting}>
          <EntryFields
            form={form}
            prompts={task.prompts}
            nameIsFixed={action === 'change'}
            harmless={task.shown ? [...fieldsIn(task.shown.spec).values()].flat() : []}
            destination={<Destination files={trial.review?.files ?? []} />}
            onChange={setForm}
          />
        </fieldset>
      </form>
      {obstacles.map((obstacle) => (
        <Callout key={obstacle} tone="danger">
          <p ref={tried ? bringIntoView : undefined}>{prose(obstacle)}</p>
        </Callout>
      ))}
      {task.leftOut && task.leftOut.length > 0 && (
        <Callout tone="warning">
          Left out of the snippet: {formatList(task.leftOut.map(plainLine), 8)}. If the server needs that, add it to the
          file by hand after Apply.
        </Callout>
      )}
      <TrialPanel trial={trial} onConnect={connect} />
    </Modal>
  );
}

/** Takes the entries one after another. */
export function EntryDialog({ tasks }: { tasks: EntryTask[] }): ReactNode {
  const [position, setPosition] = useState(0);
  const task = tasks[position];
  const next = (): void => (position + 1 < tasks.length ? setPosition(position + 1) : closeDialog());
  const place = tasks.length > 1 ? `${position + 1} of ${tasks.length}` : null;
  return task && <EntryStep key={position} task={task} place={place} onDone={next} />;
}
