import type { Problem } from '../../../shared/inventory/inventory.ts';
import { entriesOf, valueAt } from '../../base/json.ts';
import { decidingLayer, type Layer } from '../kit/config/layers.ts';
import { agentFlaw } from './config-check.ts';
import type { Major } from './locations.ts';

/** What one file says about one agent. */
export interface AgentBlock {
  layer: Layer;
  /** The key that it stands under, and the agent's name. */
  path: [key: string, name: string];
}

export interface Agent {
  name: string;
  /** It has the rules that OpenCode gives its own agent of this name. */
  builtIn: boolean;
  mode: unknown;
  hidden: unknown;
  /** Those that count, lowest priority first. */
  blocks: AgentBlock[];
  disabledBy?: AgentBlock;
}

export interface Starting {
  /** The one that the session starts with. */
  agent: Agent;
  /** The one that the other kind of session takes, where that is another. */
  otherAgent?: Agent;
}

const BUILT_IN = {
  1: ['build', 'plan', 'general', 'explore', 'compaction', 'title', 'summary'],
  2: ['build', 'general', 'explore', 'compaction', 'title', 'summary', 'plan'],
};

const builtIn = (name: string): Agent => ({
  name,
  builtIn: true,
  mode: name === 'general' || name === 'explore' ? 'subagent' : 'primary',
  hidden: ['compaction', 'title', 'summary'].includes(name),
  blocks: [],
});

/** Where a file has a name under several of these keys, the last sound block stands in for the others. */
function blocksIn(layer: Layer, keys: string[], major: Major): AgentBlock[] {
  const blocks = keys.flatMap((key) =>
    entriesOf(valueAt(layer.value, key))
      // OpenCode 1 does not start on a flaw under its own keys, which is a problem already.
      .filter(([, block]) => (major === 1 && key !== 'agents') || !agentFlaw(block, key, major))
      .map(([name]): [string, AgentBlock] => [name, { layer, path: [key, name] }]),
  );
  const order = major === 1 ? [...blocks, ...blocks.filter(([, { path }]) => path[0] !== 'agents')] : blocks;
  return [...new Map(order).values()];
}

export const fieldOf = ({ layer, path }: AgentBlock, key: string): unknown => valueAt(layer.value, ...path, key);

export const disablingKey = ({ path }: AgentBlock): string => (path[0] === 'agents' ? 'disabled' : 'disable');

const switchOf = (block: AgentBlock): unknown => fieldOf(block, disablingKey(block));

/** The last that sets this key. */
export const blockWith = ({ blocks }: Agent, key: string): AgentBlock | undefined =>
  blocks.findLast((block) => fieldOf(block, key) !== undefined);

/** In OpenCode's own order, with the disabled ones. Release 1 merges all blocks first, and release 2 applies them one by one. */
export function agentsIn(layers: Layer[], major: Major): Agent[] {
  const agents = new Map(BUILT_IN[major].map((name) => [name, builtIn(name)]));
  const passes = major === 1 ? [['agent', 'agents'], ['mode']] : [['agent', 'mode', 'agents']];
  for (const block of passes.flatMap((keys) => layers.flatMap((layer) => blocksIn(layer, keys, major)))) {
    const [key, name] = block.path;
    const disables = switchOf(block);
    // In release 2, a block after one that disables the agent makes a new one.
    if (major === 2 && disables !== true && agents.get(name)?.disabledBy) agents.delete(name);
    const earlier = agents.get(name);
    agents.set(name, {
      name,
      builtIn: earlier?.builtIn ?? false,
      mode: key === 'mode' ? 'primary' : (fieldOf(block, 'mode') ?? earlier?.mode),
      hidden: fieldOf(block, 'hidden') ?? earlier?.hidden,
      blocks: [...(earlier?.blocks ?? []), block],
      disabledBy: disables === undefined ? earlier?.disabledBy : disables === true ? block : undefined,
    });
  }
  return [...agents.values()];
}

/** For an interactive session. `chosen` is the value of `default_agent`. */
export function startingAgents(layers: Layer[], major: Major, chosen: unknown, problems: Problem[]): Starting {
  const able = agentsIn(layers, major).filter(
    ({ mode, hidden, disabledBy }) => mode !== 'subagent' && hidden !== true && !disabledBy,
  );
  const [named, [first]] = [able.find(({ name }) => name === chosen), able];
  if (named) return { agent: named };
  if (!first) {
    const file = layers.findLast(({ value }) => ['agent', 'agents', 'mode'].some((key) => valueAt(value, key)))?.file;
    const message = 'Every agent is disabled, hidden or a subagent, so OpenCode cannot start a session. Enable one.';
    problems.push({ kind: 'broken', file: file ?? '', message });
    return { agent: builtIn('build') };
  }
  // The terminal interface of release 1 lists them by name, with build first only while no default is named.
  const [byName = first] = able.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const build = able.find(({ name }) => name === 'build');
  const agent = major === 2 ? (build ?? first) : (!chosen && build) || byName;
  if (chosen) {
    const effect = major === 1 ? '`opencode run` fails, and a session' : 'A session';
    const message = `"default_agent" names ${JSON.stringify(chosen)}, which is missing, disabled, hidden or a subagent. ${effect} starts with ${agent.name}. Name a primary agent.`;
    problems.push({ kind: 'notice', file: decidingLayer(layers, 'default_agent')?.file ?? '', message });
  }
  return { agent, otherAgent: major === 1 && !chosen && agent !== first ? first : undefined };
}
