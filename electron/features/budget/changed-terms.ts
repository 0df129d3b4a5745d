// What a change to `.tare.json` does to the gate itself, which no figure would show.
import { formatCount } from '../../../shared/inventory/format.ts';
import type { Profile } from '../../../shared/profile.ts';
import { valueAt } from '../../base/json.ts';
import type { TeamClient, TeamFile } from '../../engine/stores/team-file.ts';

export interface ChangedTerm {
  /** Null for one that holds for every client. */
  client: string | null;
  /** Its key in the file. */
  key: string;
  /** Null where it is not set. Of a list of names, each side has those that the other lacks. */
  before: string | null;
  after: string | null;
}

type Terms = Record<string, string | number | boolean | readonly string[] | undefined>;

function termsOfClient(team: TeamClient | undefined): Terms {
  if (!team) return {};
  const { budget, clientVersion, session, model, counter, window, scopes } = team;
  const size = budget ? (budget.unit === 'percent' ? `${budget.amount}%` : formatCount(budget.amount)) : undefined;
  return {
    budget: size,
    total: budget?.total,
    clientVersion,
    session,
    model,
    counter,
    window,
    scopes: scopes?.join(', '),
  };
}

const under = (prefix: string, terms: Terms): Terms =>
  Object.fromEntries(Object.entries(terms).map(([key, value]) => [`${prefix}.${key}`, value]));

function termsOfProfile({ profile: held, profiles }: TeamFile): Terms {
  const profile = valueAt(profiles, held ?? '') as Profile | undefined;
  if (!profile) return {};
  const { servers, builtinsOff = {}, items = {}, ...own } = profile;
  const parts = [
    own,
    { servers: servers.map(({ name }) => name) },
    ...servers.map(({ name, ...terms }) => under(`servers.${name}`, terms)),
    under('builtinsOff', builtinsOff),
    ...Object.entries(items).map(([client, terms]) => under(`items.${client}`, terms)),
  ];
  return Object.assign({}, ...parts.map((terms) => under('profile', terms)));
}

function between(client: string | null, before: Terms, after: Terms): ChangedTerm[] {
  return Object.keys({ ...before, ...after }).flatMap((key) => {
    const [then, now] = [new Set([before[key] ?? []].flat()), new Set([after[key] ?? []].flat())];
    const only = (own: typeof then, other: typeof then): string | null =>
      [...own].filter((value) => !other.has(value)).join(', ') || null;
    const changed = { client, key, before: only(then, now), after: only(now, then) };
    return changed.before === null && changed.after === null ? [] : [changed];
  });
}

export function changedTerms(before: TeamFile, after: TeamFile): ChangedTerm[] {
  const common = (file: TeamFile): Terms => ({
    clients: file.clients.flatMap(({ client }) => client ?? []),
    profile: file.profile,
    // Where it comes or goes as a whole, its name says enough.
    ...(before.profile !== undefined && after.profile !== undefined && termsOfProfile(file)),
  });
  const ofClient = ({ clients }: TeamFile, id?: string): Terms =>
    termsOfClient(clients.find(({ client }) => client === id));
  const ids = new Set([...before.clients, ...after.clients].map(({ client }) => client));
  return [
    ...between(null, common(before), common(after)),
    ...[...ids].flatMap((id) => between(id ?? null, ofClient(before, id), ofClient(after, id))),
  ];
}
