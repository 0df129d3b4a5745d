import type { Row } from '../../../shared/base/rows.ts';
import type { SlimChange } from '../../../shared/changes/slim.ts';
import { formatList, plural } from '../../../shared/inventory/format.ts';
import { capField } from '../../../shared/inventory/result-cap.ts';
import {
  type GatewaySettings,
  hidesNames,
  isSlimmed,
  type SlimSettings,
} from '../../../shared/inventory/slim-settings.ts';
import { unknownName } from '../../base/nearest.ts';
import type { CandidateEdit } from '../../clients/kit/client.ts';
import { signInWarning } from '../../clients/kit/slim/gateways.ts';
import { hiddenReaderNote } from '../../clients/kit/slim/hidden-reader.ts';
import { rewriteCandidates } from '../../clients/kit/slim/rewrite.ts';
import { NO_GATEWAY } from '../../slim/entry/command.ts';
import { withFixedGroups } from '../../slim/fixed-groups.ts';
import type { PricedReading } from '../read/engine.ts';
import { type ChangeHandler, entryAsRule, type Planning } from './handler.ts';
import { namingNotes } from './kept-names.ts';

/** What goes into the entry. Edits outlast a change of mode, and the switches that it holds outlast Slim. */
export function gatewaySettings(
  { setup, inventory, listings }: PricedReading,
  server: string,
  chosen: SlimSettings,
): GatewaySettings {
  const earlier = setup.servers.find(({ name }) => name === server)?.gateway?.settings ?? NO_GATEWAY;
  const { off, rows } = earlier;
  const { mode, groups, descriptions, unwrapped, maxResult } = chosen;
  if (chosen.mode === 'off') return { ...NO_GATEWAY, ...capField(maxResult), off };
  const moved = inventory.tools
    .filter((tool) => tool.server === server && tool.moved)
    .map(({ name, row }): [string, Row] => [name, row]);
  const settings: GatewaySettings = { mode, groups, descriptions, unwrapped, ...capField(maxResult), off, rows: [] };
  if (mode !== 'group') return settings;
  const listed = listings.get(server)?.tools ?? [];
  return withFixedGroups({ ...settings, rows: [...new Map([...rows, ...moved])] }, earlier, listed);
}

/** What a person should know before a server goes behind the gateway in this mode. */
export function slimNotes(
  { target, site, setup, inventory, listings }: PricedReading,
  server: string,
  chosen: SlimSettings,
): string[] {
  const entry = setup.servers.find(({ name }) => name === server);
  const view = inventory.servers.find(({ name }) => name === server);
  if (!entry || !view || !isSlimmed(chosen)) return [];
  const { mode } = chosen;
  const renames = hidesNames(mode);
  const mayNeedSignIn =
    view.signIn && (view.signIn.keptIn || view.state === 'needs-sign-in' || view.measuredAt === null);
  const signIn = view.signIn?.keptIn
    ? `The gateway uses Tare's own sign-in to ${server}, and not the client's. If you sign out in Tare, it stops working.`
    : signInWarning(server);
  return [
    mayNeedSignIn && signIn,
    ...(renames ? namingNotes({ client: target.client, site, setup }, entry, mode, inventory.tools) : []),
    chosen.maxResult !== undefined && hiddenReaderNote(setup, server, listings.get(server)?.tools ?? []),
  ].filter((note) => typeof note === 'string');
}

function flawIn(
  { inventory }: PricedReading,
  server: string,
  settings: GatewaySettings,
  earlier: GatewaySettings,
): string | undefined {
  const namesIn = ({ groups, descriptions, unwrapped }: GatewaySettings): string[] => [
    ...[...groups, ...descriptions].map(([tool]) => tool),
    ...unwrapped,
  ];
  const known = inventory.tools
    .filter((tool) => tool.server === server && tool.tokens !== null)
    .map(({ name }) => name);
  const accepted = new Set([...known, ...namesIn(earlier)]);
  const unknown = known.length > 0 ? namesIn(settings).find((name) => !accepted.has(name)) : undefined;
  if (unknown !== undefined) return unknownName(`tool of ${server}`, unknown, known).message;
  const blank = settings.groups.filter(([, domain]) => !/[a-z\d]/i.test(domain)).map(([tool]) => tool);
  return blank.length > 0
    ? `${plural(blank.length, 'tool')} would go to a domain with no name: ${formatList(blank)}.`
    : undefined;
}

function slimCandidates(
  { name, settings: chosen }: SlimChange,
  { reading: priced, context }: Planning,
): CandidateEdit[] | string {
  const { target, site, setup } = priced;
  const settings = gatewaySettings(priced, name, chosen);
  const earlier = setup.servers.find((server) => server.name === name)?.gateway?.settings ?? NO_GATEWAY;
  const candidates =
    flawIn(priced, name, settings, earlier) ??
    rewriteCandidates({ client: target.client.id, site, setup, ...context }, name, settings);
  if (typeof candidates === 'string') return candidates;
  const notes = [
    ...slimNotes(priced, name, settings),
    ...(!isSlimmed(settings) && settings.off.length > 0
      ? ['The gateway stays while it keeps some of its tools off.']
      : []),
  ];
  return candidates.map((candidate) => ({ ...candidate, note: [...notes, candidate.note ?? ''].join(' ').trim() }));
}

export const slim: ChangeHandler<SlimChange> = {
  stage: 'slim',
  isRule: false,
  candidates: slimCandidates,
  isMade: ({ name, settings }, { setup }) =>
    setup.servers.some((server) => server.name === name && (server.gateway?.settings.mode ?? 'off') === settings.mode),
  blocker: ({ name }, lastTry) => entryAsRule(lastTry, name),
  takesEffect: 'notices when it next starts the server.',
  mayAffect: () => ({ shifts: [] }),
  followUps: () => [],
};
