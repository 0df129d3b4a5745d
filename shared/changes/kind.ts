import * as z from 'zod/mini';
import { type Inventory, type Rule, SCOPES, type Scope, type Server, type Tool } from '../inventory/inventory.ts';

/** In place of a project's folder: the person's default, which a new project starts with. */
export const NEW_PROJECTS = '*';

/** What every change has. Without a `project` it is for the open one, and without a `scope` it takes the draft's. */
export const common = z.strictObject({
  name: z.string(),
  project: z.optional(z.string()),
  scope: z.optional(z.enum(SCOPES)),
});

export const pairs = z.array(z.tuple([z.string(), z.string()]));

/** A change in words. `%` stands for `subject`, so that like changes can share a sentence. */
export interface Label {
  subject: string;
  wish: string;
  done: string;
}

/** A line of the review, for a change that no figure describes. */
export interface Setting {
  prefix: string;
  subject: string;
  value: string;
  /** Where several share a line, they are counted by this in place of `prefix`. */
  noun?: string;
}

/** What a change is about. */
export interface Subjects {
  /** Null for the built-ins. Left out where it is about no server. */
  server?: string | null;
  tool?: string;
}

/** What the window and the engine both know of one kind of change. */
export interface ChangeKind<Change> {
  /** A draft holds one change with each id. */
  id(change: Change): string;
  label(change: Change): Label;
  /** Null where the review shows the change in another way. */
  setting(change: Change, inventory: Inventory): Setting | null;
  subjects(change: Change): Subjects;
  /** Whether the files say so already, or the rest of the draft makes it moot. Undefined where its subject is gone. */
  isSatisfied(change: Change, inventory: Inventory, staysOn: (tool: Tool) => boolean): boolean | undefined;
  /** It is written to a server's entry, whatever the draft's scope. */
  namesItsFile: boolean;
}

/** A switch that names a scope is wanted there, though another scope's rule has the same effect for this person. */
export const isOffElsewhere = ({ enabled, scope }: { enabled: boolean; scope?: Scope }, offBy: Rule | null): boolean =>
  !enabled && scope !== undefined && offBy?.scope !== scope;

export const positionOf = ({ enabled }: { enabled: boolean }): string => (enabled ? 'on' : 'off');

export const switchLabel = (subject: string, change: { enabled: boolean }): Label => ({
  subject,
  wish: `switch % ${positionOf(change)}`,
  done: `switched ${positionOf(change)} %`,
});

export const serverIn = ({ servers }: Inventory, name: string | null): Server | undefined =>
  servers.find((server) => server.name === name);
