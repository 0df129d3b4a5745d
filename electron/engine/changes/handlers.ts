import type { Change, ChangeOf } from '../../../shared/changes/change.ts';
import { agent } from './agent.ts';
import { autonomy } from './autonomy.ts';
import { carry } from './carry.ts';
import { entry } from './entry.ts';
import { guard } from './guard.ts';
import type { ChangeHandler } from './handler.ts';
import { item } from './item.ts';
import { loading } from './loading.ts';
import { newTools } from './new-tools.ts';
import { server } from './server.ts';
import { slim } from './slim.ts';
import { tool } from './tool.ts';

const HANDLERS: { [Kind in Change['kind']]: ChangeHandler<ChangeOf<Kind>> } = {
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

export const handlerOf = ({ kind }: Change): ChangeHandler<Change> => HANDLERS[kind];
