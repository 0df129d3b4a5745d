import * as z from 'zod/mini';
import { type Change, changeId } from './changes/change.ts';
import { CONSENTS, type Draft } from './changes/draft.ts';
import { selectionOf } from './changes/selection.ts';
import { type Inventory, isOffOnlyHere, isPersonal, type Server, type Tool, toolId } from './inventory/inventory.ts';
import { toolsOf, toolWithId } from './inventory/tool-index.ts';
import { changesForItems, itemsOfProfile, profileItemsShape, withoutPersonalItems } from './profile-items.ts';
import { changesForOverlay, type Taken } from './profile-overlay.ts';
import { stuckOn } from './profile-switches.ts';
import { type Selection, type Totals, weigh } from './totals/totals.ts';

const names = z.optional(z.array(z.string()));
const newTools = z.optional(z.enum(['on', 'off']));

/** Names only, as the servers give them, so that it works in any client and can start nothing. */
export const profileShape = z.object({
  /** It only switches off what it names, and leaves all else to each project. */
  overlay: z.optional(z.boolean()),
  /** For servers that it does not name, and the default for those that it does. */
  newTools,
  servers: z.array(
    z.object({
      name: z.string(),
      enabled: z.optional(z.boolean()),
      on: names,
      off: names,
      newTools,
      /** It was saved before its tools were known: all but those in `off` were on. */
      rest: z.optional(z.literal('on')),
    }),
  ),
  /** Each client has its own. */
  builtinsOff: z.optional(z.record(z.string(), z.array(z.string()))),
  items: z.optional(z.record(z.string(), profileItemsShape)),
});

export type Profile = z.infer<typeof profileShape>;

/** Whether a profile's server has this tool on, by its name or as one of the rest. */
export const hasOn = ({ on, off, rest }: Profile['servers'][number], tool: string): boolean =>
  on?.includes(tool) === true || (rest === 'on' && !off?.includes(tool));

export interface NamedProfile {
  name: string;
  /** It is in the project's `.tare.json`, not in Tare's own folder. */
  shared: boolean;
  profile: Profile;
  /** In the window: the subagent files that were exported from it. */
  exports?: string[];
  /** In the window: the command that starts one session with it, where the client has one. */
  command?: string;
  /** What earlier overlays hold off here. An overlay gives back those that it does not name. */
  taken?: Taken[];
}

export const exportNotes = (files: readonly string[] = []): string[] =>
  files.map(
    (file) => `The subagent in ${file} stays as it was exported. Export the profile again, or delete that file.`,
  );

/** It becomes a file's name when it is exported. */
export const isProfileName = (name: string): boolean => /^[A-Za-z0-9][\w.-]{0,63}$/.test(name);

export function profileOf(inventory: Inventory, selection: Selection, policy?: 'on' | 'off'): Profile {
  const namesIn = (server: string | null, on: boolean): string[] =>
    toolsOf(inventory, server)
      .filter((tool) => selection.tools.has(tool.id) === on)
      .map(({ name }) => name);
  return {
    newTools: policy ?? 'on',
    servers: inventory.servers.map(({ name, newTools: own, measuredAt }) => ({
      name,
      enabled: selection.servers.has(name),
      on: namesIn(name, true),
      off: namesIn(name, false),
      // Every tool of a server that was never listed would count as new.
      newTools: measuredAt === null ? 'on' : (policy ?? own),
      ...(measuredAt === null && { rest: 'on' as const }),
    })),
    builtinsOff: { [inventory.client.id]: namesIn(null, false) },
    ...(inventory.items.length > 0 && { items: { [inventory.client.id]: itemsOfProfile(inventory, selection.items) } }),
  };
}

export interface ProfileChanges {
  changes: Change[];
  /** What it has off, and is off in this project already. In a wider scope these are changes too. */
  offOnlyHere: Change[];
  /** What it names and is not here, as "server" or "server/tool". */
  missing: string[];
  /** What it was not allowed to do, in sentences. */
  skipped: string[];
}

const moved = (tools: readonly Tool[], wanted: (tool: Tool) => boolean): Change[] =>
  tools
    .filter((tool) => !tool.fixed && wanted(tool) !== tool.enabled)
    .map(({ server, name, enabled }) => ({ kind: 'tool', server, name, enabled: !enabled }));

function forServer(
  server: Server,
  tools: readonly Tool[],
  { profile, shared }: NamedProfile,
): Omit<ProfileChanges, 'offOnlyHere'> {
  const { name } = server;
  const own = profile.servers.find((entry) => entry.name === name);
  const closed = (own?.newTools ?? profile.newTools) === 'off';
  const nothing = { changes: [], missing: [], skipped: [] };
  if (own ? own.enabled === false : closed) {
    return { ...nothing, changes: server.enabled ? [{ kind: 'server', name, enabled: false }] : [] };
  }
  if (!own) return nothing;
  if (!server.starts && shared && server.untrusted) {
    return {
      ...nothing,
      skipped: [`${name} stays off: the project decides what it runs, and you have not trusted that.`],
    };
  }

  const [on, off, known] = [new Set(own.on), new Set(own.off), new Set(tools.map((tool) => tool.name))];
  const unknown = [...on, ...off].filter((tool) => !known.has(tool));
  const listed = server.measuredAt !== null;
  // A team's file may keep new tools out, and may not let them in where a person has kept them out.
  const setsPolicy = listed && closed !== (server.newTools === 'off') && (closed || !shared);
  const changes: Change[] = [
    ...(server.starts ? [] : [{ kind: 'server', name, enabled: true } as const]),
    ...moved(
      tools,
      (tool) => on.has(tool.name) || (!off.has(tool.name) && !closed && (tool.enabled || own.rest === 'on')),
    ),
    ...server.arrived
      .filter((tool) => on.has(tool))
      .map((tool): Change => ({ kind: 'tool', server: name, name: tool, enabled: true })),
    ...(listed ? [] : unknown.filter((tool) => off.has(tool))).map(
      (tool): Change => ({ kind: 'tool', server: name, name: tool, enabled: false }),
    ),
    ...(setsPolicy ? [{ kind: 'new-tools', name, enabled: !closed } as const] : []),
  ];
  const skipped =
    !listed && closed ? [`${name} has not been connected, so tools that the profile does not name stay on.`] : [];
  return { changes, missing: listed ? unknown.map((tool) => `${name}/${tool}`) : [], skipped };
}

function offOnlyHereIn(inventory: Inventory, { servers, builtinsOff }: Profile): Change[] {
  const lists = [{ name: null, off: builtinsOff?.[inventory.client.id] }, ...servers];
  const tools = lists.flatMap(({ name: server, off = [] }) =>
    off.flatMap((name) => toolWithId(inventory, toolId({ server, name })) ?? []),
  );
  const stopped = inventory.servers.filter(({ name }) =>
    servers.some((own) => own.name === name && own.enabled === false),
  );
  return [
    ...stopped.filter(isOffOnlyHere).map(({ name }): Change => ({ kind: 'server', name, enabled: false })),
    ...tools.filter(isOffOnlyHere).map(({ server, name }): Change => ({ kind: 'tool', server, name, enabled: false })),
  ];
}

/** What it takes to get from the files as they are to a profile: one change for each thing that differs from it. */
export function changesForProfile(inventory: Inventory, named: NamedProfile): ProfileChanges {
  if (named.profile.overlay) return changesForOverlay(inventory, named);
  const parts = inventory.servers.map((server) => forServer(server, toolsOf(inventory, server.name), named));
  const builtinsOff = named.profile.builtinsOff?.[inventory.client.id];
  const absent = named.profile.servers.filter(
    ({ name, enabled }) => enabled !== false && !inventory.servers.some((server) => server.name === name),
  );
  // Tools that share a rule go off together, whichever of them the profile names.
  const rulesOff = new Set(
    toolsOf(inventory, null).flatMap((tool) => (builtinsOff?.includes(tool.name) ? [tool.ruleName] : [])),
  );
  const builtins = builtinsOff ? moved(toolsOf(inventory, null), (tool) => !rulesOff.has(tool.ruleName)) : [];
  const items = changesForItems(inventory, named.profile.items?.[inventory.client.id] ?? {}, named.shared);
  return {
    changes: [...parts.flatMap(({ changes }) => changes), ...builtins, ...items.changes],
    offOnlyHere: [...offOnlyHereIn(inventory, named.profile), ...items.offOnlyHere],
    missing: [...absent.map(({ name }) => name), ...[...parts, items].flatMap(({ missing }) => missing)],
    skipped: [...[...parts, items].flatMap(({ skipped }) => skipped), ...stuckOn(inventory, named.profile)],
  };
}

/** Marks these changes of a draft as the profile's. */
export const profileUse = (
  { name, profile }: NamedProfile,
  changes: readonly Change[],
): NonNullable<Draft['profile']> => ({
  name,
  overlay: profile.overlay === true,
  changes: changes.map(changeId),
});

export interface ProfileFigures {
  /** MCP tools that it has on here. */
  tools: number;
  totals: Totals;
  /** In what the servers take up front, against all their tools on, from 0 to 1. Null while a server is unmeasured. */
  reduction: number | null;
  /** The files already say so. */
  active: boolean;
  missing: string[];
}

/** Enough to plan any profile. Its figure is that of the whole profile, and the review asks for what it takes. */
export const PROFILE_CONSENTS = CONSENTS.filter((consent) => consent !== 'loosen');

/** "62%", and for a profile that takes more than all tools on do, "no". */
export const formatReduction = (reduction: number | null): string =>
  reduction === null ? 'unknown' : reduction < 0 ? 'no' : `${Math.round(reduction * 100)}%`;

/** `foreseen` is the engine's figure. Without it, the profile's switches are only added up. */
export function figuresOfProfile(inventory: Inventory, named: NamedProfile, foreseen?: Totals): ProfileFigures {
  const { changes, missing } = changesForProfile(inventory, named);
  const selection = selectionOf(inventory, changes);
  const { totals: switched, figures } = weigh(inventory, selection);
  const totals = foreseen ?? switched;
  const mcpTools = inventory.tools.filter((tool) => tool.server !== null);
  const measured = inventory.servers.filter(({ measuredAt }) => measuredAt !== null).map(({ name }) => name);
  const all = { tools: new Set([...selection.tools, ...mcpTools.map(({ id }) => id)]), servers: new Set(measured) };
  const full = weigh(inventory, all).totals.mcpUpfront;
  return {
    tools: mcpTools.filter((tool) => figures(tool).sent).length,
    totals,
    reduction: totals.unknown > 0 ? null : Math.round((1 - totals.mcpUpfront / (full || 1)) * 100) / 100,
    active: changes.length === 0,
    missing,
  };
}

/** The profile as a team gets it: without this person's own servers and items, which `leftOut` names. */
export function withoutPersonal(inventory: Inventory, profile: Profile): { profile: Profile; leftOut: string[] } {
  const own = profile.servers
    .map(({ name }) => name)
    // One that is not here comes from another of this person's projects.
    .filter((name) => inventory.servers.filter((server) => server.name === name).every(isPersonal));
  const servers = profile.servers.filter(({ name }) => !own.includes(name));
  const { id } = inventory.client;
  const { items, leftOut } = withoutPersonalItems(inventory, profile.items?.[id] ?? {});
  return { profile: { ...profile, servers, items: profile.items && { [id]: items } }, leftOut: [...own, ...leftOut] };
}
