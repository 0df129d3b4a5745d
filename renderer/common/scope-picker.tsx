import { memo, type ReactNode } from 'react';
import { isCell } from '../../shared/changes/cells.ts';
import { type Change, isSwitch, kindOf } from '../../shared/changes/change.ts';
import type { Scope } from '../../shared/inventory/inventory.ts';
import { Tag } from '../parts/controls.tsx';
import { Menu, MenuChoices } from '../parts/menu.tsx';
import { useInventory } from '../state/drafted-context.tsx';
import { setScope, useStore } from '../state/store.ts';
import { useShortPath } from './short-paths.ts';

const TITLES: Record<Scope, string> = {
  local: 'this project, only me',
  project: 'this project',
  user: 'all my projects',
};

export const scopeTitle = (scope: Scope): string => TITLES[scope].replace(/^./, (letter) => letter.toUpperCase());

export function TeamTag(): ReactNode {
  return <Tag tone="warning">reaches the team</Tag>;
}

function headingFor(changes: readonly Change[]): string | null {
  const scoped = changes.filter(
    (change) => !kindOf(change).namesItsFile && change.scope === undefined && !isCell(change),
  );
  if (scoped.length === 0) return null;
  if (scoped.length === changes.length) return 'Save to';
  return scoped.length === changes.filter(isSwitch).length && scoped.every(isSwitch)
    ? 'Save switches to'
    : 'Save the rest to';
}

/** For all but entries, Slim and changes that name a scope: each of those has its own. */
export const ScopePicker = memo(function ScopePicker(): ReactNode {
  const { scopes } = useInventory();
  const current = useStore(({ draft, resolution }) =>
    resolution?.draft === draft && 'review' in resolution ? resolution.review.scope : draft.scope,
  );
  const shortPath = useShortPath();
  const heading = useStore((state) => headingFor(state.draft.changes));
  if (heading === null) return null;
  const shared = scopes.some(({ scope, reachesTeam }) => scope === current && reachesTeam);
  return (
    <Menu trigger={`${heading}: ${TITLES[current]}${shared ? ', shared' : ''}`}>
      <MenuChoices
        heading={heading}
        value={current}
        choices={scopes.map(({ scope, file, reachesTeam }) => ({
          value: scope,
          title: scopeTitle(scope),
          detail: (
            <>
              <code>{shortPath(file)}</code> {reachesTeam && <TeamTag />}
            </>
          ),
        }))}
        onPick={setScope}
      />
    </Menu>
  );
});
