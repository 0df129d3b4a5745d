import './profiles.css';
import { Layers, Plus } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { plural } from '../../../shared/inventory/format.ts';
import { figuresOfProfile, type NamedProfile } from '../../../shared/profile.ts';
import { useProse } from '../../common/short-paths.ts';
import { Callout } from '../../parts/callout.tsx';
import { Button } from '../../parts/controls.tsx';
import { useInventory } from '../../state/drafted-context.tsx';
import { useStore } from '../../state/store.ts';
import { ProfileCard } from './profile-card.tsx';
import { SaveDialog } from './save-dialog.tsx';

const SUGGESTIONS = {
  core: 'The few tools that you call every day.',
  review: 'Tools that read, and none that change.',
  full: 'Everything on, to come back to.',
};
const NONE: NamedProfile[] = [];

function NoProfiles({ onSave }: { onSave(name: string): void }): ReactNode {
  return (
    <section className="card vacant no-profiles" aria-label="No profiles yet">
      <span className="emblem tone-accent">
        <Layers />
      </span>
      <h2>No profiles yet</h2>
      <p className="muted">
        A profile is a named set of switches, one click away in any client. Set the switches under Autonomy, then save
        them here. Three make a good start:
      </p>
      <ul>
        {Object.entries(SUGGESTIONS).map(([name, purpose]) => (
          <li key={name} className="framed">
            <b>{name}</b>
            <small className="muted">{purpose}</small>
            <Button look="small" onClick={() => onSave(name)}>
              Save as {name}
            </Button>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function ProfilesPage(): ReactNode {
  const inventory = useInventory();
  const profiles = useStore(({ view }) => view?.profiles ?? NONE);
  const errors = useStore(({ view }) => view?.fileErrors);
  const prose = useProse();
  const [saving, setSaving] = useState<Pick<NamedProfile, 'name' | 'shared'> | null>(null);
  const cards = useMemo(
    () =>
      profiles
        .map((named) => ({ named, figures: figuresOfProfile(inventory, named) }))
        .sort((a, b) => a.figures.totals.mcpUpfront - b.figures.totals.mcpUpfront),
    [inventory, profiles],
  );
  const scale = Math.max(1, ...cards.map(({ figures }) => figures.totals.mcpUpfront));

  return (
    <>
      {errors?.map((error) => (
        <Callout key={error} tone="danger">
          {prose(` ${error}`).trim()}
        </Callout>
      ))}
      <div className="servers-bar row wrapping">
        <p className="muted">
          {cards.length > 0 &&
            `${plural(cards.length, 'profile')}, weighed for ${inventory.client.title} in this project`}
        </p>
        <Button onClick={() => setSaving({ name: '', shared: false })}>
          <Plus />
          Save the present switches
        </Button>
      </div>
      {cards.length === 0 && !errors?.length && <NoProfiles onSave={(name) => setSaving({ name, shared: false })} />}
      {cards.length > 0 && (
        <>
          <ul className="card divided" aria-label="Profiles">
            {cards.map(({ named, figures }) => (
              <ProfileCard
                key={`${named.shared} ${named.name}`}
                {...{ named, figures, scale }}
                shadowed={named.shared && profiles.some(({ name, shared }) => !shared && name === named.name)}
                onReplace={() => setSaving(named)}
              />
            ))}
          </ul>
          <p className="footnote">
            The reduction is in what the MCP servers take up front, against all their tools on.
          </p>
        </>
      )}
      {saving && <SaveDialog start={saving} profiles={profiles} onClose={() => setSaving(null)} />}
    </>
  );
}
