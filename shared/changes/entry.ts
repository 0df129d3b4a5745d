import * as z from 'zod/mini';
import { type Inventory, SCOPES, type Scope, type Server } from '../inventory/inventory.ts';
import { type ChangeKind, common, type Label, pairs } from './kind.ts';

const spec = z.union([
  z.strictObject({ transport: z.literal('stdio'), command: z.string(), args: z.array(z.string()), env: pairs }),
  z.strictObject({ transport: z.enum(['http', 'sse']), url: z.string(), headers: pairs }),
]);
const text = z.optional(z.string());
const whole = z.optional(z.int().check(z.positive()));
const settings = z.strictObject({
  startMs: whole,
  callMs: whole,
  cwd: text,
  signIn: z.optional(z.literal(false)),
  clientId: text,
  clientSecret: text,
  scopes: text,
  redirectUri: text,
  callbackPort: whole,
});
const fieldValue = z.nullable(z.union([z.string(), z.array(z.string())]));
export const fieldChangesShape = z.array(
  z.strictObject({ field: z.string(), from: fieldValue, to: fieldValue, seal: z.optional(z.string()) }),
);

const named = z.extend(common, { kind: z.literal('entry') });
const placed = z.extend(named, { scope: z.enum(SCOPES) });

export const entryShape = z.union([
  z.extend(placed, { action: z.literal('add'), spec, settings: z.optional(settings) }),
  // All but `fields` stays as the file has it by then. A `scope` other than the one where it `was` moves the entry.
  z.extend(placed, { action: z.literal('change'), was: z.enum(SCOPES), fields: fieldChangesShape }),
  // Adds the entry that another client has under this name, with these tools off, and these as Asks.
  z.extend(placed, {
    action: z.literal('copy'),
    // `asTeam`: as the project's files alone have it there.
    from: z.strictObject({ client: z.string(), version: z.string(), asTeam: z.optional(z.boolean()) }),
    // The entry is here already, and only how it starts is brought up to date.
    updates: z.optional(z.boolean()),
    off: z.array(z.string()),
    asks: z.optional(z.array(z.string())),
    // It has not been connected, so only the tools that rules name are known.
    unlisted: z.optional(z.boolean()),
  }),
  z.extend(named, { action: z.literal('remove') }),
]);

/** Adds, changes, moves, copies or removes a server's entry. */
export type EntryChange = z.infer<typeof entryShape>;

export type CopyChange = Extract<EntryChange, { action: 'copy' }>;

/** For another client's draft. A tool whose every call is refused goes as one that is off. */
export function copyOf({ client, tools }: Inventory, { name, measuredAt }: Server, scope: Scope): CopyChange {
  const own = tools.filter(({ server }) => server === name);
  const off = own.filter(({ enabled, autonomy }) => !enabled || autonomy === 'refused');
  const asks = own.filter(({ enabled, autonomy }) => enabled && autonomy === 'asks');
  return {
    kind: 'entry',
    action: 'copy',
    name,
    scope,
    from: { client: client.id, version: client.version },
    off: off.map((tool) => tool.name),
    asks: asks.map((tool) => tool.name),
    unlisted: measuredAt === null,
  };
}

/** A project's own server stays the project's: in the user's files it would start unasked. */
export const scopesFor = ({ source }: Server, offered: readonly Scope[]): Scope[] =>
  offered.filter((scope) => source.scope !== 'project' || scope === 'project');

/** The scope that it has now, and else one that is out of the team's sight. */
export const likelyScope = ({ source }: Server, scopes: readonly Scope[]): Scope | undefined =>
  scopes.find((scope) => scope === source.scope) ?? scopes.find((scope) => scope !== 'project') ?? scopes[0];

export const ENTRY_DONE = { add: 'added', change: 'changed', copy: 'copied', remove: 'removed' };

export const entry: ChangeKind<EntryChange> = {
  id: ({ name }) => `entry:${name}`,
  label(change): Label {
    const subject = `the server ${change.name}`;
    if (change.action === 'change' && change.was !== change.scope)
      return { subject, wish: 'move %', done: `moved % to the ${change.scope} scope` };
    return { subject, wish: `${change.action} %`, done: `${ENTRY_DONE[change.action]} %` };
  },
  setting: () => null,
  subjects: ({ name }) => ({ server: name }),
  // An inventory does not show an entry as it is written, so only the planner can tell.
  isSatisfied: () => false,
  namesItsFile: true,
};
