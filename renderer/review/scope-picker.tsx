import type { ReactNode } from 'react';
import type { Scope } from '../../shared/inventory.ts';
import { Tag } from '../parts/controls.tsx';
import { Menu, MenuChoices } from '../parts/menu.tsx';
import { useShortPath } from '../parts/paths.ts';
import { useSheet } from '../state/sheet-context.tsx';
import { setScope, useStore } from '../state/store.ts';

const TITLES: Record<Scope, string> = {
  local: 'this project, only me',
  project: 'this project',
  user: 'all my projects',
};

export function TeamTag(): ReactNode {
  return <Tag tone="warning">reaches the team</Tag>;
}

export function ScopePicker(): ReactNode {
  const { scopes } = useSheet().inventory;
  const current = useStore((state) => state.draft.scope);
  const shortPath = useShortPath();
  const shared = scopes.some(({ scope, reachesTeam }) => scope === current && reachesTeam);
  return (
    <Menu trigger={`Save to: ${TITLES[current]}${shared ? ', shared' : ''}`}>
      <MenuChoices
        heading="Save to"
        value={current}
        choices={scopes.map(({ scope, file, reachesTeam }) => ({
          value: scope,
          title: TITLES[scope].replace(/^./, (letter) => letter.toUpperCase()),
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
}
