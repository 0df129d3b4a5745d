import { type ReactNode, useId, useState } from 'react';
import { formatList, formatTokens, plainLine, plural } from '../../../shared/inventory/format.ts';
import { isPersonal } from '../../../shared/inventory/inventory.ts';
import { isProfileName, type NamedProfile, profileOf, withoutPersonal } from '../../../shared/profile.ts';
import { overlayOfSelection } from '../../../shared/profile-overlay.ts';
import { weigh } from '../../../shared/totals/totals.ts';
import { Modal } from '../../common/modal.tsx';
import { TeamTag } from '../../common/scope-picker.tsx';
import { Callout } from '../../parts/callout.tsx';
import { Field, Segments } from '../../parts/controls.tsx';
import { useDrafted } from '../../state/drafted-context.tsx';
import { useStore } from '../../state/store.ts';
import { type Preset, selectionFor } from './presets.ts';
import { SavingNotes } from './saving-notes.tsx';
import { NAME_RULE, useSaving } from './use-saving.ts';

const OWNERS = { mine: 'Me', team: 'The team' };
const PERSONAL = { out: 'Leave out', in: 'Include' };
const POLICIES = { on: 'On', off: 'Off' };
const EFFECTS = {
  on: 'Tools and servers that it does not name stay as they are.',
  off: 'Tools and servers that it does not name go off.',
  own: 'Each server keeps the setting that it has now.',
};
const KINDS = { whole: 'Every switch', overlay: 'Only what is off' };
const KIND_EFFECTS = {
  whole: 'Using it sets each switch as it is here, on or off.',
  overlay: "An overlay. It leaves each project's own choices alone, and the next overlay gives back what it took.",
};

export type Start = Pick<NamedProfile, 'name' | 'shared'> & Partial<NamedProfile & Preset>;

interface SaveProps {
  start: Start;
  profiles: readonly NamedProfile[];
  onClose(): void;
}

export function SaveDialog({ start, profiles, onClose }: SaveProps): ReactNode {
  const draftedInventory = useDrafted();
  const { inventory, unknown } = draftedInventory;
  const selection = selectionFor(inventory, draftedInventory.selection, start.keeps);
  const drafted = start.keeps ? weigh(inventory, selection) : draftedInventory.drafted;
  const hasDraft = useStore(({ draft }) => draft.changes.length > 0);
  const form = useId();
  const servers = inventory.servers.map((server) => ({ ...server, newTools: draftedInventory.newToolsOf(server) }));
  const someClosed = servers.some(({ newTools }) => newTools === 'off');
  const [typed, setTyped] = useState(start.name);
  const [shared, setShared] = useState(start.shared);
  const [policy, setPolicy] = useState<keyof typeof EFFECTS>(
    start.profile?.newTools === 'off' ? 'off' : someClosed ? 'own' : 'on',
  );
  const [personal, setPersonal] = useState<keyof typeof PERSONAL>('out');
  const [kind, setKind] = useState<keyof typeof KINDS>(start.profile?.overlay ? 'overlay' : 'whole');
  const whole =
    kind === 'overlay'
      ? overlayOfSelection(inventory, selection)
      : profileOf({ ...inventory, servers }, selection, policy === 'own' ? undefined : policy);
  const forTeam = withoutPersonal(inventory, whole);
  const own = forTeam.leftOut.map(plainLine);
  const { problem, setProblem, save: store } = useSaving(onClose);
  const unsaved = unknown.filter((server) => kind === 'whole' && !(shared && personal === 'out' && isPersonal(server)));
  const name = typed.trim();
  const replaces = profiles.find((other) => other.name === name && other.shared === shared);
  const tools = inventory.tools.filter((tool) => tool.server !== null && drafted.figures(tool).sent).length;

  const save = async (event: { preventDefault(): void }): Promise<void> => {
    event.preventDefault();
    if (!isProfileName(name)) return setProblem(NAME_RULE);
    const profile = shared && personal === 'out' ? forTeam.profile : whole;
    await store(window.tare.saveProfile({ name, shared, profile }), `Saved the profile ${name}.`);
  };

  return (
    <Modal
      guarded
      title={start.keeps ? `Save the ${start.name} profile` : 'Save the present switches'}
      description={`${plural(tools, 'MCP tool')} on · ${unknown.length > 0 ? 'at least ' : ''}${formatTokens(drafted.totals.mcpUpfront)} a request${hasDraft && !start.keeps ? ', draft included' : ''}.`}
      onClose={onClose}
      confirm={{ label: replaces ? `Replace ${name}` : 'Save', type: 'submit', form }}
    >
      <form id={form} className="entry-fields" spellCheck={false} onSubmit={save}>
        <label htmlFor={`${form}-name`}>Name</label>
        <Field
          id={`${form}-name`}
          placeholder="core"
          value={typed}
          aria-invalid={problem === NAME_RULE}
          onChange={setTyped}
        />
        <span>For</span>
        <div className="entry-scope">
          <Segments
            label="For"
            value={shared ? 'team' : 'mine'}
            titles={OWNERS}
            onPick={(owner) => setShared(owner === 'team')}
          />
          <small>
            {shared ? (
              <>
                Writes <code>.tare.json</code> <TeamTag />
              </>
            ) : (
              "In Tare's own folder, for all your projects."
            )}
          </small>
        </div>
        {shared && own.length > 0 && (
          <>
            <span>My own</span>
            <div className="entry-scope">
              <Segments label="My own" value={personal} titles={PERSONAL} onPick={setPersonal} />
              <small>
                {personal === 'in'
                  ? `The team sees the names, and the servers' tools, of ${formatList(own)}.`
                  : `Only you have ${formatList(own)}.${whole.newTools === 'off' ? ' What the profile does not name goes off when it is used.' : ''}`}
              </small>
            </div>
          </>
        )}
        <span>Holds</span>
        <div className="entry-scope">
          <Segments label="Holds" value={kind} titles={KINDS} onPick={setKind} />
          <small>{KIND_EFFECTS[kind]}</small>
        </div>
        {kind === 'whole' && (
          <>
            <span>New tools</span>
            <div className="entry-scope">
              <Segments
                label="New tools"
                value={policy}
                titles={{ ...POLICIES, ...(someClosed && { own: 'By server' }) } as typeof EFFECTS}
                onPick={setPolicy}
              />
              <small>{EFFECTS[policy]}</small>
            </div>
          </>
        )}
      </form>
      {unsaved.length > 0 && (
        <Callout tone="warning">
          Not connected: {formatList(unsaved.map((server) => plainLine(server.name)))}. The profile has all their tools
          on, but for those that a rule has off.
        </Callout>
      )}
      <SavingNotes exports={replaces?.exports} problem={problem} />
    </Modal>
  );
}
