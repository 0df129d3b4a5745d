import * as z from 'zod/mini';
import { type Budget, parseBudget, TOTAL_NAMES } from '../../../shared/budget/budget.ts';
import { ANTHROPIC_COUNTER } from '../../../shared/inventory/anthropic-counter.ts';
import { SCOPES, SESSIONS } from '../../../shared/inventory/inventory.ts';
import { profileShape } from '../../../shared/profile.ts';
import { isCounter } from '../../base/counters/counter.ts';
import { pathsOf } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import { keysAt, valueAt } from '../../base/json.ts';
import { unknownName } from '../../base/nearest.ts';
import { CLIENT_IDS } from '../../clients/index.ts';
import type { Site } from '../../clients/kit/client.ts';
import { checkoutOf, foldersUp } from '../../clients/kit/config/folders.ts';
import { slipIn } from './team-file-slips.ts';

export const NOT_FOR_TEAMS = "It sends each person's text to Anthropic, so a team's file cannot choose it.";

export const OWN_SEED = { version: 1 };

const count = z.lazy(() => z.int().check(z.nonnegative()));

const serverSnapshot = z.lazy(() =>
  z.object({
    name: z.string(),
    /** A digest of its entry and of how it was counted. If that no longer matches, the counts do not apply. */
    basis: z.string(),
    measuredAt: z.iso.datetime(),
    resources: z.boolean(),
    /** Its instructions and the like, by label. */
    texts: z.record(z.string(), count),
    /** `line` is what stands for a deferred tool, and `cost` its price in a catalog's budget. */
    tools: z.array(z.object({ name: z.string(), tokens: count, line: z.optional(count), cost: z.optional(count) })),
  }),
);
export type ServerSnapshot = z.infer<typeof serverSnapshot>;

/** The figure of an item that only a session shows. `basis` is a digest of what makes it. */
const itemSnapshot = z.lazy(() =>
  z.object({ name: z.string(), basis: z.string(), counter: z.string(), tokens: count, seenAt: z.iso.datetime() }),
);
export type ItemSnapshot = z.infer<typeof itemSnapshot>;

/** One client's budget, with all that its verdict depends on. */
const clientShape = z.lazy(() =>
  z.object({
    budget: z.optional(z.union([z.number(), z.string()])),
    total: z.optional(z.enum(TOTAL_NAMES)),
    clientVersion: z.optional(z.string()),
    session: z.optional(z.enum(SESSIONS)),
    model: z.optional(z.string()),
    counter: z.optional(z.string().check(z.refine(isCounter))),
    window: z.optional(z.int().check(z.positive())),
    scopes: z.optional(z.array(z.enum(SCOPES)).check(z.minLength(1))),
    snapshot: z.optional(z.array(serverSnapshot)),
    seen: z.optional(z.array(itemSnapshot)),
  }),
);

/** Names and numbers only: nothing in it is ever run. The first client's keys stand beside these. */
const shape = z.lazy(() =>
  z.object({
    client: z.optional(z.string()),
    clients: z.optional(z.record(z.string(), clientShape)),
    profile: z.optional(z.string()),
    profiles: z.optional(z.record(z.string(), profileShape)),
    knownTools: z.optional(z.record(z.string(), z.record(z.string(), z.array(z.string())))),
  }),
);

export interface TeamClient extends Omit<z.infer<typeof clientShape>, 'budget'> {
  /** Undefined: whichever client is checked. */
  client?: string;
  budget: Budget | null;
  /** The keys that lead to it in the file. */
  at: string[];
}

export interface TeamFile extends Pick<z.infer<typeof shape>, 'profile' | 'profiles'> {
  file: string;
  clients: TeamClient[];
}

/** The nearest `.tare.json` within the checkout, else where a new one goes. */
export function teamFilePath(site: Site): string {
  const { join } = pathsOf(site.environment.platform);
  const candidates = foldersUp(site, checkoutOf(site)?.root ?? site.project).map((folder) =>
    join(folder, '.tare.json'),
  );
  return candidates.find((file) => site.files.exists(file)) ?? join(site.project, '.tare.json');
}

/** Reads a file in one of Tare's own formats that people may edit. A missing one counts as empty. */
export function readChecked<Value>(site: Site, file: string, expected: z.ZodMiniType<Value>): Partial<Value> {
  const { value, error } = site.files.json(file);
  const broken = (place: string, cause: string): TareError =>
    new TareError('usage', `${file}${place}: ${cause}. Mend that, and try again.`);
  if (error) throw broken(error.line ? `:${error.line}:${error.column}` : '', error.cause);
  if (value === undefined) return {};
  if (Number(valueAt(value, 'version')) > OWN_SEED.version) {
    throw new TareError('usage', `${file} was written by a newer Tare. Update Tare to use it.`);
  }
  const result = expected.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const wanted =
    issue?.code === 'invalid_value'
      ? `one of ${issue.values.join(', ')}`
      : issue?.code === 'invalid_type'
        ? `of type ${issue.expected}`
        : 'valid';
  throw broken('', `"${issue?.path.join('.')}" is not ${wanted}`);
}

function clientOf(file: string, { budget: written, ...rest }: z.infer<typeof clientShape>): Omit<TeamClient, 'at'> {
  if (rest.counter === ANTHROPIC_COUNTER)
    throw new TareError('usage', `${file} names the counter "${rest.counter}". ${NOT_FOR_TEAMS} Put "claude" there.`);
  const size = written === undefined ? undefined : parseBudget(String(written));
  if (size === null)
    throw new TareError(
      'usage',
      `${file}: the budget ${JSON.stringify(written)} is not a number of tokens or a percentage, such as 16000 or "10%".`,
    );
  return { ...rest, budget: size ? { ...size, total: rest.total ?? 'upfront' } : null };
}

function assertKeys(site: Site, file: string): void {
  const { value } = site.files.json(file);
  const refused = (cause: string): TareError => new TareError('usage', `${file}: ${cause}`);
  const slip = slipIn(value);
  if (slip) throw refused(slip);
  if (Array.isArray(valueAt(value, 'clients')))
    throw refused(
      '"clients" is a list. Give each client an object, as in { "opencode": {}, "codex": { "budget": 16000 } }.',
    );
  for (const id of keysAt(value, 'clients')) {
    if (!CLIENT_IDS.includes(id)) throw refused(unknownName('client', id, CLIENT_IDS).message);
    if (id === valueAt(value, 'client'))
      throw refused(`${id} stands both in "client" and under "clients". Remove one.`);
  }
}

export function readTeamFile(site: Site): TeamFile {
  const file = teamFilePath(site);
  assertKeys(site, file);
  const { client, clients = {}, profile, profiles } = readChecked(site, file, shape);
  const top = readChecked(site, file, clientShape);
  // Beside "clients", keys at the top that name no client are what each has unless it says otherwise.
  const { snapshot: _snapshot, seen: _seen, model: _model, clientVersion: _version, ...common } = client ? {} : top;
  const named = Object.entries(clients).map(
    ([id, own]): TeamClient => ({
      scopes: ['project'],
      ...clientOf(file, { ...common, ...own }),
      client: id,
      at: ['clients', id],
    }),
  );
  const first: TeamClient = {
    ...(profile !== undefined && { scopes: ['project'] }),
    ...clientOf(file, top),
    client,
    at: [],
  };
  const hasFirst =
    client !== undefined || (named.length === 0 && (profile !== undefined || Object.keys(top).length > 0));
  return { file, profile, profiles, clients: hasFirst ? [first, ...named] : named };
}

export const noTeamFile = (site: Site): TeamFile => ({ file: teamFilePath(site), clients: [] });

/** What the file has for this client, or for any. */
export const teamClientOf = ({ clients }: TeamFile, id: string): TeamClient | undefined =>
  clients.find(({ client = id }) => client === id);

/** Where a client's keys go. The first stands at the top. */
export const placeOfClient = (file: TeamFile, id: string): string[] =>
  teamClientOf(file, id)?.at ?? (file.clients.length === 0 ? [] : ['clients', id]);

export function basisOf({ client, session, counter, window, scopes }: TeamClient): string {
  const parts = [
    client,
    session === 'headless' && 'a headless session',
    counter && `counter ${counter}`,
    window && `a window of ${window}`,
    scopes && `${scopes.join(' and ')} scope only`,
  ];
  return parts.filter(Boolean).join(', ');
}
