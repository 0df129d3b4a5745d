import * as z from 'zod/mini';
import { once } from '../base/once.ts';
import { agent, agentShape } from './agent.ts';
import { autonomy, autonomyShape } from './autonomy.ts';
import { carry, carryShape } from './carry.ts';
import { entry, entryShape } from './entry.ts';
import { guard, guardShape } from './guard.ts';
import { item, itemShape } from './item.ts';
import type { ChangeKind, Label } from './kind.ts';
import { loading, loadingShape } from './loading.ts';
import { newTools, newToolsShape } from './new-tools.ts';
import { server, serverShape } from './server.ts';
import { slim, slimShape } from './slim.ts';
import { tool, toolShape } from './tool.ts';

/** Apart from `KINDS`, so that a program which checks no change is bundled without the schemas. */
export const changeShape = z.union([
  toolShape,
  serverShape,
  itemShape,
  entryShape,
  carryShape,
  autonomyShape,
  loadingShape,
  newToolsShape,
  agentShape,
  slimShape,
  guardShape,
]);

export type Change = z.infer<typeof changeShape>;
export type ChangeOf<Kind extends Change['kind']> = Extract<Change, { kind: Kind }>;
export type Switch = ChangeOf<'tool' | 'server'>;
export type AnySwitch = ChangeOf<'tool' | 'server' | 'item'>;

const KINDS: { [Kind in Change['kind']]: ChangeKind<ChangeOf<Kind>> } = {
  tool,
  server,
  item,
  entry,
  carry,
  autonomy,
  loading,
  'new-tools': newTools,
  agent,
  slim,
  guard,
};

export const kindOf = ({ kind }: Change): ChangeKind<Change> => KINDS[kind];

export const isSwitch = (change: Change): change is Switch => change.kind === 'tool' || change.kind === 'server';

export const isAnySwitch = (change: Change): change is AnySwitch => isSwitch(change) || change.kind === 'item';

/** Remembered, since every switch asks it of each change in the draft. In the open project, a tool's is its own id. */
export const changeId = once((change: Change): string => {
  const id = kindOf(change).id(change);
  return change.project === undefined ? id : JSON.stringify([change.project, id]);
});

export const labelOf = (change: Change): Label => kindOf(change).label(change);

/** Null for a built-in, and undefined for a change that is about no server. */
export const serverOf = (change: Change): string | null | undefined => kindOf(change).subjects(change).server;
