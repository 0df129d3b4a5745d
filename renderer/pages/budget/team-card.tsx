import './team.css';
import { RefreshCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import {
  formatDrift,
  type TeamVerdict,
  teamVerdict,
  unmatchedNotes,
  type Verdict,
} from '../../../shared/budget/team.ts';
import { formatCount, formatList, plainLine, plural } from '../../../shared/inventory/format.ts';
import { useProse } from '../../common/short-paths.ts';
import { Bullets } from '../../parts/bullets.tsx';
import { Button, Tag, type Tone } from '../../parts/controls.tsx';
import { useInventory } from '../../state/drafted-context.tsx';
import { useStore } from '../../state/store.ts';
import { SyncDialog } from './sync-dialog.tsx';

const MOST_DRIFT = 5;

const TAGS: Record<Verdict, [Tone, string]> = {
  over: ['warning', 'over'],
  drift: ['warning', 'drift'],
  'new-tools': ['warning', 'new tools'],
  unmeasured: ['plain', 'unknown'],
  under: ['accent', 'holds'],
};

function summaryOf({ budget, profile }: TeamVerdict): string {
  const limit = budget?.limit ? ` of ${formatCount(budget.limit)}` : '';
  const parts = [
    budget ? `${budget.atLeast ? 'At least ' : ''}${formatCount(budget.used)}${limit} tokens.` : 'It has no budget.',
    budget?.unmeasured.length && `No fresh figures for ${plainLine(formatList(budget.unmeasured))}.`,
    profile?.drift.length && `${plural(profile.drift.length, 'difference')} from the profile:`,
  ];
  return parts.filter(Boolean).join(' ');
}

function ClientLine({ verdict }: { verdict: TeamVerdict }): ReactNode {
  const prose = useProse();
  const { client, budget, profile } = verdict;
  const [tone, word] = TAGS[teamVerdict(verdict)];
  const { drift = [], doubts = [] } = profile ?? {};
  const notes = [...doubts.map(prose), ...(profile ? unmatchedNotes(profile) : [])];
  const more = drift.length > MOST_DRIFT ? [`And ${formatCount(drift.length - MOST_DRIFT)} more.`] : [];
  return (
    <li>
      <div className="titled">
        <h3>{client.title}</h3>
        <div>
          <p>{summaryOf(verdict)}</p>
          <Bullets lines={[...drift.slice(0, MOST_DRIFT).map(formatDrift), ...more, ...notes]} />
        </div>
      </div>
      {(budget || profile) && <Tag tone={tone}>{word}</Tag>}
    </li>
  );
}

/** Only in a project that has something to share. */
export function TeamCard(): ReactNode {
  const team = useStore(({ view }) => view?.team);
  const hasServers = useInventory().servers.some(({ source }) => source.scope === 'project');
  const [syncing, setSyncing] = useState(false);
  if (!team || (team.clients.length === 0 && !hasServers)) return null;
  const held = team.profile === null ? '' : ` The profile ${plainLine(team.profile)} has to hold in each.`;
  return (
    <section className="card budget-card" aria-label="The team's clients">
      <header className="row wrapping budget-head">
        <div className="titled">
          <h2>The team's clients</h2>
          <p>
            {team.clients.length > 0
              ? `By the project's saved files, as tare check finds them.${held}`
              : "Give teammates on other clients this project's servers, and one profile."}
          </p>
        </div>
        <Button onClick={() => setSyncing(true)}>
          <RefreshCw />
          Sync…
        </Button>
      </header>
      {team.clients.length > 0 && (
        <ul className="budget-list">
          {team.clients.map((verdict) => (
            <ClientLine key={verdict.client.id} verdict={verdict} />
          ))}
        </ul>
      )}
      {syncing && <SyncDialog named={team.named} held={team.profile} onClose={() => setSyncing(false)} />}
    </section>
  );
}
