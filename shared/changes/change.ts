import * as z from 'zod/mini';
import { once } from '../base/once.ts';
import { agent } from './agent.ts';
import { autonomy } from './autonomy.ts';
import { entry } from './entry.ts';
import { item } from './item.ts';
import type { ChangeKind, Label } from './kind.ts';
import { loading } from './loading.ts';
import { newTools } from './new-tools.ts';
import { server } from './server.ts';
import { slim } from './slim.ts';
import { tool } from './tool.ts';

const KINDS = { tool, server, item, entry, autonomy, loading, 'new-tools': newTools, agent, slim };

export const changeShape = z.union(Object.values(KINDS).map(({ schema }) => schema));

export type Change = z.infer<typeof changeShape>;
export type ChangeOf<Kind extends Change['kind']> = Extract<Change, { kind: Kind }>;
export type Switch = ChangeOf<'tool' | 'server'>;

const BY_KIND: { [Kind in Change['kind']]: ChangeKind<ChangeOf<Kind>> } = KINDS;

export const kindOf = ({ kind }: Change): ChangeKind<Change> => BY_KIND[kind];

export const isSwitch = (change: Change): change is Switch => change.kind === 'tool' || change.kind === 'server';

/** Remembered, since every switch asks it of each change in the draft. In the open project, a tool's is its own id. */
export const changeId = once((change: Change): string => {
  const id = kindOf(change).id(change);
  return change.project === undefined ? id : JSON.stringify([change.project, id]);
});

export const labelOf = (change: Change): Label => kindOf(change).label(change);

/** Null for a built-in, and undefined for a change that is about no server. */
export const serverOf = (change: Change): string | null | undefined => kindOf(change).subjects(change).server;
