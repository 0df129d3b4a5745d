import './server-line.css';
import { ChevronRight } from 'lucide-react';
import { memo, type ReactNode, useState } from 'react';
import { callsOf, exposureOf } from '../../../shared/budget/usage.ts';
import type { EntryChange } from '../../../shared/changes/entry.ts';
import { formatCount, formatServerState, formatTokens, plainLine, plural } from '../../../shared/inventory/format.ts';
import type { Server } from '../../../shared/inventory/inventory.ts';
import { toolsOf } from '../../../shared/inventory/tool-index.ts';
import {
  ConnectButton,
  ServerMark,
  ServerSwitch,
  ServerTag,
  ServerTrouble,
  useServerFigures,
} from '../../common/server-status.tsx';
import { DraftedActions, DraftedFacts, EntryTag } from '../../common/servers/drafted-entry.tsx';
import { TokenFileOffer } from '../../common/sign-in-status.tsx';
import { formatFigure } from '../../parts/figures.ts';
import { useNow } from '../../parts/use-now.ts';
import { isArriving } from '../../state/changes.ts';
import { useInventory } from '../../state/drafted-context.tsx';
import { useStore } from '../../state/store.ts';
import { ServerDetails } from './server-details.tsx';
import { SlimTag } from './slim-fact.tsx';

/** Between columns, for whoever hears or copies the line. */
const BETWEEN = <span className="spoken"> · </span>;

function Figures({ server }: { server: Server }): ReactNode {
  const { tools, isOn, upfront, loaded } = useServerFigures(server);
  if (server.measuredAt === null)
    return (
      <span className="server-figures muted">
        {BETWEEN}
        {server.starts && formatTokens(null)}
      </span>
    );
  return (
    <span className="server-figures">
      {BETWEEN}
      <span className="muted">{isOn && tools}</span>
      {BETWEEN}
      <span className="server-cost" title={`${formatCount(upfront)} tokens in every request`}>
        <b>{formatTokens(upfront).replace('~0', '0')}</b>
        {loaded !== upfront && (
          <small className="muted">
            {BETWEEN}
            {formatFigure(loaded)} if loaded
          </small>
        )}
      </span>
    </span>
  );
}

function Use({ server }: { server: Server }): ReactNode {
  const [tools, usage] = [toolsOf(useInventory(), server.name), useStore(({ view }) => view?.usage?.here)];
  if (!usage) return null;
  const [calls, { telling, coveredDays }] = [callsOf(usage, tools), exposureOf(usage, tools)];
  // The history shows no use of a server's prompts or resources.
  const isUnused = calls === 0 && telling && server.measuredAt !== null && tools.length > 0;
  return (
    <span
      className={`server-use ${isUnused && server.enabled ? 'warning' : 'muted'}`}
      title={`In this project, in the last ${plural(coveredDays, 'day')}`}
    >
      {BETWEEN}
      {calls > 0 ? plural(calls, 'call') : isUnused ? 'never used' : 'use unknown'}
    </span>
  );
}

/** One line, which opens for the rest. What needs attention shows while it is closed too. */
export const ServerLine = memo(function ServerLine({
  server,
  change,
}: {
  server: Server;
  change: EntryChange | undefined;
}): ReactNode {
  const [open, setOpen] = useState(false);
  const now = useNow();
  const removed = change?.action === 'remove';
  const isSettled = !open && (server.state === 'connected' || server.state === 'cached');
  return (
    <li className={removed ? 'server-line server-removed' : 'server-line'} aria-label={plainLine(server.name)}>
      <div className="server-line-head row" data-settled={isSettled}>
        <h2>
          <button type="button" className="disclosure" aria-expanded={open} onClick={() => setOpen(!open)}>
            <ChevronRight className="chevron" />
            <ServerMark server={server} />
            <span className="titled">
              <span className="server-name row wrapping">
                <b className="clip" title={plainLine(server.name)}>
                  {plainLine(server.name)}
                </b>
                <SlimTag server={server} />
                <ServerTag server={server} />
                {change && !isArriving(change) && <EntryTag change={change} />}
              </span>
              <span>{plainLine(formatServerState(server, now))}</span>
            </span>
            <Figures server={server} />
            <Use server={server} />
          </button>
        </h2>
        <span className="server-step">{!removed && <ConnectButton server={server} />}</span>
        {removed ? <DraftedActions change={change} /> : <ServerSwitch server={server} />}
      </div>
      <div className="server-line-body stack if-filled">
        <TokenFileOffer server={server} />
        {(open || server.starts) && <ServerTrouble server={server} showCommand={!open} />}
        {open && <ServerDetails server={server} change={change} />}
        {change?.action === 'change' && (
          <section className="after-apply" aria-label="After Apply">
            <h3>After Apply</h3>
            <DraftedActions change={change} />
            <DraftedFacts change={change} />
          </section>
        )}
      </div>
    </li>
  );
});
