import type { ReactNode } from 'react';
import { guardChange } from '../../../shared/changes/guard.ts';
import { type GuardMode, type GuardState, whyNoGuard } from '../../../shared/inventory/guard.ts';
import { useShortPath } from '../../common/short-paths.ts';
import { Switch } from '../../parts/controls.tsx';
import { useInventory } from '../../state/drafted-context.tsx';
import { addChanges, leaveOut, useStore } from '../../state/store.ts';
import { ShortList } from './short-list.tsx';

const [WARN, REFRESH] = ['Tell me when a session starts', 'Refresh stale figures afterwards'];

function GuardSwitches({ guard: { mode: saved, silencedBy, lacksLauncher } }: { guard: GuardState }): ReactNode {
  const mode = useStore(({ draft }) => draft.changes.find((change) => change.kind === 'guard')?.mode ?? saved);
  const shortPath = useShortPath();
  const draft = (wanted: GuardMode): void => (wanted === saved ? leaveOut : addChanges)([guardChange(wanted)]);
  const isBarred = silencedBy?.everywhere === true;
  return (
    <ShortList>
      <li key="warn">
        <div className="titled">
          <h3>{WARN}</h3>
          <p>
            One line, once, when a project goes over budget or grows by a tenth. It adds nothing to the request.
            {lacksLauncher && (
              <span className="warning">
                {' '}
                The launcher that it starts is missing. Run <code>tare hook install</code> to mend that.
              </span>
            )}
            {silencedBy && (
              <span className="warning">
                {' '}
                It cannot run {isBarred ? '' : 'here '}while <code>{shortPath(silencedBy.file)}</code> has{' '}
                <code>{silencedBy.text}</code>.
              </span>
            )}
          </p>
        </div>
        <Switch
          label={WARN}
          on={mode !== 'off'}
          disabled={isBarred && saved === 'off' && mode === 'off'}
          onSwitch={() => draft(mode !== 'off' ? 'off' : saved === 'off' ? 'on' : saved)}
        />
      </li>
      <li key="refresh">
        <div className="titled">
          <h3>{REFRESH}</h3>
          <p>Starts the servers that you trust in the background, where their figures are missing or a day old.</p>
        </div>
        <Switch
          label={REFRESH}
          on={mode === 'refreshing'}
          disabled={mode === 'off' || isBarred}
          onSwitch={() => draft(mode === 'refreshing' ? 'on' : 'refreshing')}
        />
      </li>
    </ShortList>
  );
}

export function GuardCard(): ReactNode {
  const inventory = useInventory();
  const { guard, client } = inventory;
  return (
    <section className="card budget-card" aria-label="Guard">
      <header className="titled">
        <h2>Guard</h2>
        {guard ? (
          <p>A start-up hook for {client.title}, in all your projects. It is silent until something grows.</p>
        ) : (
          <p>
            {whyNoGuard(inventory)} Run <code>tare check</code> to see how a project stands.
          </p>
        )}
      </header>
      {guard && <GuardSwitches guard={guard} />}
    </section>
  );
}
