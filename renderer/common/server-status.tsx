// How a server's state is drawn, wherever the server appears.

import { CircleAlert, LoaderCircle, LockKeyhole, ShieldQuestionMark } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  formatCost,
  formatCount,
  formatServerState,
  formatTokens,
  plainLine,
  plainText,
  plural,
} from '../../shared/inventory/format.ts';
import type { Server } from '../../shared/inventory/inventory.ts';
import { baseName } from '../../shared/inventory/paths.ts';
import { toolsOf } from '../../shared/inventory/tool-index.ts';
import type { Share } from '../../shared/totals/totals.ts';
import { colourOf } from '../parts/colours.ts';
import { Button, Switch, Tag } from '../parts/controls.tsx';
import { Scrolling } from '../parts/scrolling.tsx';
import { useNow } from '../parts/use-now.ts';
import { useFromDrafted, useInventory } from '../state/drafted-context.tsx';
import { cancelConnect, connect } from '../state/engine.ts';
import { sharesIn } from '../state/figure.ts';
import { switchServer } from '../state/store.ts';
import { signIn } from './sign-in-actions.ts';
import { SignInProgress } from './sign-in-status.tsx';

export const serverTitle = (name: string | null): string => (name === null ? 'Built in' : plainLine(name));

export function Dot({ colour }: { colour: string | null }): ReactNode {
  return <span className={colour ? 'dot' : 'dot dot-hollow'} style={colour ? { background: colour } : undefined} />;
}

/** The shape carries the state, and the colour only says which server it is. Null: the built-ins. */
export function ServerMark({ server }: { server: Server | null }): ReactNode {
  const inventory = useInventory();
  const measured = server === null || (server.measuredAt !== null && server.enabled);
  const icons: Partial<Record<Server['state'], ReactNode>> = {
    connecting: <LoaderCircle className="spin" />,
    failed: <CircleAlert className="danger" />,
    untrusted: <ShieldQuestionMark className="warning" />,
    'needs-sign-in': server?.signIn?.waiting ? <LoaderCircle className="spin" /> : <LockKeyhole className="warning" />,
  };
  return (
    <span className="mark">
      {(server && icons[server.state]) ?? <Dot colour={measured ? colourOf(inventory, server?.name ?? null) : null} />}
    </span>
  );
}

/** A server's one figure, with the draft: its tools, and the instructions that come with them. */
export function useServerFigures(server: Server | null): Share & { tools: string; isOn: boolean } {
  const name = server?.name ?? null;
  return useFromDrafted((draftedInventory, state) => {
    const { inventory, drafted, isOn } = draftedInventory;
    const figures = toolsOf(inventory, name)
      .map(drafted.figures)
      .filter(({ unmet }) => !unmet);
    const [sent, all] = [figures.filter((tool) => tool.sent).length, plural(figures.length, 'tool')];
    const { upfront = 0, loaded = 0 } = sharesIn(draftedInventory, state).get(name) ?? {};
    return {
      upfront,
      loaded,
      isOn: !server || isOn(server),
      tools: sent === figures.length ? all : `${formatCount(sent)} of ${all}`,
    };
  });
}

/** "connected · 2 tools · ~21 tokens · ~221 if loaded" */
export function ServerStatus({ server }: { server: Server | null }): ReactNode {
  const [figures, now] = [useServerFigures(server), useNow()];
  const state = server ? [plainLine(formatServerState(server, now))] : [];
  if (server?.measuredAt === null) return [...state, formatTokens(null)].join(' · ');
  return [...state, ...(figures.isOn ? [figures.tools, formatCost(figures)] : [])].join(' · ');
}

function nextStep(server: Server): { text: string; label: string; take(server: Server): unknown } {
  if (server.signIn?.waiting) return { text: 'Cancel', label: 'Cancel signing in to', take: cancelConnect };
  if (server.state === 'connecting') return { text: 'Cancel', label: 'Cancel connecting', take: cancelConnect };
  if (server.state === 'needs-sign-in' && server.signIn) return { text: 'Sign in', label: 'Sign in to', take: signIn };
  const verb = server.state === 'connected' ? 'Reconnect' : 'Connect';
  return { text: verb, label: verb, take: connect };
}

/** One button throughout, so that it keeps the focus while the state moves on. */
export function ConnectButton({ server }: { server: Server }): ReactNode {
  if (!server.starts) return null;
  const { text, label, take } = nextStep(server);
  return (
    <Button look="small" aria-label={`${label} ${plainLine(server.name)}`} onClick={() => take(server)}>
      {text}
    </Button>
  );
}

export function ServerSwitch({ server }: { server: Server }): ReactNode {
  const on = useFromDrafted(({ isOn }) => isOn(server));
  return <Switch label={`Server ${plainLine(server.name)}`} on={on} onSwitch={(next) => switchServer(server, next)} />;
}

export function ServerTag({ server }: { server: Server }): ReactNode {
  const on = useFromDrafted(({ isOn }) => isOn(server));
  if (on !== server.enabled) return <Tag tone="accent">{on ? 'on' : 'off'} after Apply</Tag>;
  if (on || !server.offBy) return null;
  return <Tag title={plainLine(server.offBy.text)}>off in {baseName(server.offBy.file)}</Tag>;
}

/** Why it failed, with the command and the end of its stderr, and anything else that it warned of. */
export function ServerTrouble({ server, showCommand = true }: { server: Server; showCommand?: boolean }): ReactNode {
  const { error, warnings } = server;
  const signing = server.signIn?.problem || server.signIn?.waiting?.address ? server.signIn : null;
  if (!error && !signing && warnings.length === 0) return null;
  const command = showCommand ? [`${server.transport === 'stdio' ? '$ ' : ''}${server.command}`] : [];
  const output = error ? [...command, ...error.stderr] : [];
  return (
    <div className="trouble">
      {signing && <SignInProgress signIn={signing} />}
      {error && <p className={server.state === 'failed' ? 'danger' : 'warning'}>{plainText(error.message)}</p>}
      {output.length > 0 && (
        <Scrolling as="pre" className="code">
          {plainText(output.join('\n'))}
        </Scrolling>
      )}
      {[...new Set(warnings)].map((warning) => (
        <p key={warning} className="warning">
          {plainText(warning)}
        </p>
      ))}
    </div>
  );
}
