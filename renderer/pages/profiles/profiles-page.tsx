import './profiles.css';
import { Layers, Plus } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { plural } from '../../../shared/inventory/format.ts';
import { figuresOfProfile, type NamedProfile } from '../../../shared/profile.ts';
import { useProse } from '../../common/short-paths.ts';
import { Callout } from '../../parts/callout.tsx';
import { Button } from '../../parts/controls.tsx';
import { useFromDrafted, useInventory } from '../../state/drafted-context.tsx';
import { useStore } from '../../state/store.ts';
import { PRESETS, type Preset } from './presets.ts';
import { ProfileCard } from './profile-card.tsx';
import { SaveDialog, type Start } from './save-dialog.tsx';
import { useProfileFigures } from './use-profile-figures.ts';

const NONE: NamedProfile[] = [];

function NoProfiles({ onSave }: { onSave(preset: Preset): void }): ReactNode {
  const isKnown = useFromDrafted(({ unknown }) => unknown.length === 0);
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
        {PRESETS.map((preset) => (
          <li key={preset.name} className="framed">
            <b>{preset.name}</b>
            <small className="muted">{preset.purpose}</small>
            <Button look="small" disabled={!!preset.keeps && !isKnown} onClick={() => onSave(preset)}>
              {preset.keeps && !isKnown ? 'Connect first' : `Save as ${preset.name}`}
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
  const [saving, setSaving] = useState<Start | null>(null);
  const foreseen = useProfileFigures(profiles);
  const cards = useMemo(
    () =>
      profiles
        .map((named, at) => {
          const figure = foreseen?.[at];
          return { named, figure, figures: figuresOfProfile(inventory, named, figure?.after) };
        })
        .sort((a, b) => a.figures.totals.mcpUpfront - b.figures.totals.mcpUpfront),
    [inventory, profiles, foreseen],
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
      {cards.length === 0 && !errors?.length && (
        <NoProfiles onSave={(preset) => setSaving({ ...preset, shared: false })} />
      )}
      {cards.length > 0 && (
        <>
          <ul className="card divided" aria-label="Profiles">
            {cards.map(({ named, figure, figures }) => (
              <ProfileCard
                key={`${named.shared} ${named.name}`}
                {...{ named, figure, figures, scale }}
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
