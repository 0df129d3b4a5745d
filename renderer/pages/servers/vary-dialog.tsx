import { fieldChanges, type ShownEntry } from '../../../shared/base/spec-fields.ts';
import './vary.css';
import { type ReactNode, useState } from 'react';
import type { Pair } from '../../../shared/base/server-spec.ts';
import { formatCount, plainLine, plainText, plural } from '../../../shared/inventory/format.ts';
import { SCOPES, type Server } from '../../../shared/inventory/inventory.ts';
import { Modal } from '../../common/modal.tsx';
import { Callout } from '../../parts/callout.tsx';
import { Button, Field, Tag } from '../../parts/controls.tsx';
import { Loading } from '../../parts/loading.tsx';
import { Scrolling } from '../../parts/scrolling.tsx';
import { useInventory } from '../../state/drafted-context.tsx';
import { attempt } from '../../state/engine.ts';
import { draftEntry } from '../../state/store.ts';
import { type Measured, useVariation } from './use-variation.ts';

const LIKELY_VARIABLE = /profile|toolset|tools|mode/i;

function withValue(env: readonly Pair[], variable: string, value: string): Pair[] {
  const position = env.findIndex(([name]) => name === variable);
  return position < 0 ? [...env, [variable, value]] : env.with(position, [variable, value]);
}

/** The cause, with the server's own output folded away under it. */
function Failure({ error }: { error: string }): ReactNode {
  const [cause, ...output] = plainText(error).split('\n');
  return (
    <td colSpan={6} className="run-error">
      {output.length === 0 ? (
        <span className="danger">{cause}</span>
      ) : (
        <details>
          <summary className="danger">{cause}</summary>
          <Scrolling as="pre" className="code">
            {output.join('\n')}
          </Scrolling>
        </details>
      )}
    </td>
  );
}

interface RunsProps {
  measured: Measured;
  current: string | undefined;
  /** Null where the entry is not the user's to edit. */
  onUse: ((value: string) => void) | null;
}

function Runs({ measured: { variable, values, runs }, current, onUse }: RunsProps): ReactNode {
  const lines = runs.map((run, position) => ({ run, value: values[position] ?? '' }));
  const largest = Math.max(1, ...runs.map((run) => ('error' in run ? 0 : run.tokens)));
  return (
    <table className="runs">
      <thead>
        <tr>
          <th>Value</th>
          <th>Tools</th>
          <th>Characters</th>
          <th colSpan={2}>Tokens</th>
          <th>Reduction</th>
          <td />
        </tr>
      </thead>
      <tbody>
        {lines.map(({ run, value }) => {
          const shown = plainLine(run.env[variable] ?? '');
          return (
            <tr key={value}>
              <th scope="row">
                <code>{shown}</code>
              </th>
              {'error' in run ? (
                <Failure error={run.error} />
              ) : (
                <>
                  <td>{formatCount(run.tools)}</td>
                  <td>{formatCount(run.chars)}</td>
                  <td className="run-bar">
                    <span style={{ width: `${(run.tokens / largest) * 100}%` }} />
                  </td>
                  <td>
                    <b>{formatCount(run.tokens)}</b>
                  </td>
                  <td>{Math.round(run.reduction * 100)}%</td>
                  <td>
                    {value === current && <Tag>in use</Tag>}
                    {value !== current && onUse && (
                      <Button look="small" aria-label={`Use ${shown}`} onClick={() => onUse(value)}>
                        Use
                      </Button>
                    )}
                  </td>
                </>
              )}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

function VaryDialog({
  server,
  shown,
  onClose,
}: {
  server: Server;
  shown: ShownEntry | null;
  onClose(): void;
}): ReactNode {
  const spec = shown?.spec.transport === 'stdio' ? shown.spec : null;
  const { counter } = useInventory();
  const likely = spec?.env.find(([name]) => LIKELY_VARIABLE.test(name));
  const [variable, setVariable] = useState(likely?.[0] ?? '');
  const [list, setList] = useState('');
  const { measuring, measured, problem, measure, cancel } = useVariation(server.name);
  const scope = SCOPES.find((own) => own === server.source.scope);

  const submit = (event: { preventDefault(): void }): void => {
    event.preventDefault();
    if (measuring) cancel();
    else void measure(variable.trim(), list);
  };
  const use = (value: string): void => {
    if (!shown || !spec || !scope || !measured) return;
    const fields = fieldChanges(shown, { ...spec, env: withValue(spec.env, measured.variable, value) });
    draftEntry({ kind: 'entry', action: 'change', name: server.name, was: scope, scope, fields });
    onClose();
  };

  return (
    <Modal
      wide
      guarded
      title={`Try a variable of ${plainLine(server.name)}`}
      description="Some servers offer fewer tools when a variable says so. The server's README names the variable and the values. Tare starts the server once for each."
      onClose={onClose}
    >
      <form className="vary-form" spellCheck={false} onSubmit={submit}>
        <label className="labelled">
          Variable
          <Field mono placeholder="SERVER_PROFILE" disabled={measuring} value={variable} onChange={setVariable} />
        </label>
        <label className="labelled">
          Values
          <Field mono placeholder="core, review, full" disabled={measuring} value={list} onChange={setList} />
        </label>
        <Button look={measuring ? 'plain' : 'primary'} type="submit">
          {measuring ? 'Cancel' : 'Measure'}
        </Button>
      </form>
      {problem && <Callout tone="danger">{plainText(problem)}</Callout>}
      {measuring && <Loading>Starting it under each value…</Loading>}
      {measured && measured.runs.length < measured.values.length && (
        <p className="muted" role="status">
          Cancelled after {measured.runs.length} of {plural(measured.values.length, 'value')}.
        </p>
      )}
      {measured && measured.runs.length > 0 && (
        <>
          <Runs
            measured={measured}
            current={spec?.env.find(([name]) => name === measured.variable)?.[1]}
            onUse={spec && scope ? use : null}
          />
          <small className="muted">
            The tools as the server sent them, {counter.estimate ? 'estimated' : 'counted'} with the {counter.id}{' '}
            counter, and the reduction against the largest.{' '}
            {spec ? 'Use puts the value into the draft.' : 'Its entry is not yours to edit.'}
          </small>
        </>
      )}
    </Modal>
  );
}

export function VaryButton({ server }: { server: Server }): ReactNode {
  const [task, setTask] = useState<{ shown: ShownEntry | null } | null>(null);
  if (server.transport !== 'stdio' || server.untrusted) return null;
  const open = (): Promise<void> =>
    attempt(async () => {
      setTask({ shown: await window.tare.describeServer({ name: server.name }) });
    });
  return (
    <>
      <Button look="small" aria-label={`Try a variable of ${plainLine(server.name)}`} onClick={open}>
        Try a variable…
      </Button>
      {task && <VaryDialog server={server} shown={task.shown} onClose={() => setTask(null)} />}
    </>
  );
}
