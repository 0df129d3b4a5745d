import * as z from 'zod/mini';
import { type ChangeKind, common } from './kind.ts';

export const agentShape = z.extend(common, { kind: z.literal('agent'), takeOut: z.boolean() });

/** Exports the profile `name` as a subagent with only its tools. `takeOut` also takes them from the main agent. */
export type AgentChange = z.infer<typeof agentShape>;

export const agent: ChangeKind<AgentChange> = {
  id: ({ name }) => `agent:${name}`,
  label: ({ name }) => ({ subject: name, wish: 'export % as a subagent', done: 'exported % as a subagent' }),
  setting: ({ name, takeOut }) => ({
    prefix: 'Subagent ',
    subject: name,
    value: takeOut ? 'takes its tools from the main agent' : 'exported',
  }),
  subjects: () => ({}),
  isSatisfied: () => false,
  namesItsFile: false,
};
