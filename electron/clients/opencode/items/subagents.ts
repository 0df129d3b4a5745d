// Each subagent is a line in the description of the built-in that starts one.

import type { ItemChange } from '../../../../shared/changes/item.ts';
import type { Rule } from '../../../../shared/inventory/inventory.ts';
import { lazy } from '../../../base/collections.ts';
import type { Size } from '../../../base/counters/counter.ts';
import { entriesOf, inJson, isString, valueAt } from '../../../base/json.ts';
import type { CandidateEdit, EditContext, FileEdit, ItemProvider } from '../../kit/client.ts';
import { sourceOf } from '../../kit/config/layers.ts';
import type { DeclaredItem, ItemListing, Wording } from '../../kit/item-source.ts';
import { isEditable } from '../../kit/rules/candidates.ts';
import { type Config, fileFor } from '../config.ts';
import { type Agent, type AgentBlock, agentsIn, blockWith, disablingKey, fieldOf } from '../main-agent.ts';
import { pluginOfTool, RULES_PLUGIN, removalOf } from '../own-plugins.ts';
import type { Rules } from '../rules.ts';
import { NameRules, reachesFarEnough, unmatchable } from './name-rules.ts';
import type { Places } from './places.ts';
import { shipped, shippedItems } from './shipped.ts';

export const launcherOf = ({ major }: Config): string => (major === 1 ? 'task' : 'subagent');

/** A key of an agent's block that takes it off the list. */
interface Flag {
  block: AgentBlock;
  key: string;
}

interface Subagent extends DeclaredItem {
  agent: Agent;
  text: Wording;
}

const pathOf = ({ block, key }: Flag): string[] => [...block.path, key];

const settingTo = (flag: Flag, value: boolean): FileEdit => ({
  file: flag.block.layer.file,
  op: 'set',
  path: pathOf(flag),
  value,
  releaseFirst: true,
});

/** Where it is only switched off, nothing says what it would be. */
const isDefined = ({ builtIn, blocks, disabledBy }: Agent): boolean =>
  builtIn || !disabledBy || blocks.some(({ layer, path }) => entriesOf(valueAt(layer.value, ...path)).length > 1);

export class Subagents implements ItemProvider {
  readonly kind = 'subagent';
  private readonly names: NameRules;
  private readonly all = lazy(() => new Map(this.find().map((subagent) => [subagent.name, subagent])));

  constructor(
    private readonly config: Config,
    rules: Rules,
    private readonly places: () => Places,
  ) {
    this.names = new NameRules(config, rules, launcherOf(config));
  }

  list(): ItemListing {
    const name = launcherOf(this.config);
    return {
      items: [...this.all().values()].map(({ agent: _agent, ...item }) => ({
        ...item,
        inTool: { name, text: item.text },
      })),
    };
  }

  offBy(name: string): Rule | null {
    return removalOf(this.config, pluginOfTool(launcherOf(this.config))) ?? this.ownOffBy(name, false);
  }

  /** What the list adds to the built-in, while that is on. */
  listing(): (string | Size)[] {
    const lines = [...this.all().values()].filter(({ name }) => !this.ownOffBy(name, true)).flatMap(({ text }) => text);
    return lines.length > 0 ? [shipped(this.config.major, 'aroundSubagents'), ...lines] : [];
  }

  candidates(change: ItemChange, context: EditContext): CandidateEdit[] | string {
    const { name, enabled } = change;
    const agent = this.all().get(name)?.agent;
    if (!agent) return [];
    if (enabled) return this.bringingBack(name, agent, context);
    const rule = this.offBy(name);
    if (rule && reachesFarEnough(rule, change, context)) return [{ edits: [] }];
    const lowered = agent.blocks
      .flatMap((block) => [disablingKey(block), 'hidden'].map((key) => ({ block, key })))
      .filter((flag) => flag.block.layer.scope === context.scope && fieldOf(flag.block, flag.key) === false)
      .filter((flag) => context.ownershipOf(flag.block.layer.file).value(pathOf(flag), false));
    return [
      ...lowered.map((flag) => ({ edits: [settingTo(flag, true)] })),
      ...(context.scope === 'project' ? this.flagging(agent) : []),
      ...this.names.denying(name, context),
    ];
  }

  private find(): Subagent[] {
    const { major, layers } = this.config;
    const own = shippedItems(major, 'subagent');
    const textOf = (agent: Agent, key: string): string | undefined => {
      const block = blockWith(agent, key);
      const written = block && fieldOf(block, key);
      return block && isString(written) ? this.places().expanded(block.layer, written) : undefined;
    };
    // Without a mode, an agent is both kinds in release 1 and a primary one in release 2.
    return agentsIn(removalOf(this.config, RULES_PLUGIN) ? [] : layers, major)
      .filter((agent) => (agent.mode ?? (major === 1 ? 'all' : 'primary')) !== 'primary' && isDefined(agent))
      .map((agent): Subagent => {
        const name = (major === 1 && textOf(agent, 'name')) || agent.name;
        const description = textOf(agent, 'description');
        const block = blockWith(agent, 'description') ?? (agent.builtIn ? undefined : agent.blocks[0]);
        const stock = (agent.builtIn && own.get(agent.name)) || [`- ${inJson(name)}:`, shipped(major, 'undescribed')];
        return {
          agent,
          name,
          summary: description ?? (agent.builtIn ? 'Comes with OpenCode.' : ''),
          source: block ? this.places().sourceOfLayer(block.layer) : null,
          // With the line end last, the lines' counts add up to the list's.
          text: description === undefined ? stock : inJson(`- ${name}: ${description}\n`),
          fixed: unmatchable(name),
        };
      });
  }

  private flagsOn(agent: Agent): Flag[] {
    const hiding = this.config.major === 2 && agent.hidden === true ? blockWith(agent, 'hidden') : undefined;
    return [
      ...(agent.disabledBy ? [{ block: agent.disabledBy, key: disablingKey(agent.disabledBy) }] : []),
      ...(hiding ? [{ block: hiding, key: 'hidden' }] : []),
    ];
  }

  private ownOffBy(name: string, despiteAll: boolean): Rule | null {
    const agent = this.all().get(name)?.agent;
    const [flag] = agent ? this.flagsOn(agent) : [];
    if (flag) return { ...sourceOf(flag.block.layer), text: `${pathOf(flag).join('.')}: true` };
    return (agent?.builtIn && removalOf(this.config, 'opencode.agent')) || this.names.denialOf(name, despiteAll);
  }

  private bringingBack(name: string, agent: Agent, context: EditContext): CandidateEdit[] | string {
    const lifted = this.names.lifting(name, context);
    if (typeof lifted === 'string') return lifted;
    const flags = this.flagsOn(agent).filter(({ block }) => isEditable(block.layer));
    return lifted.map((candidate) => ({
      ...candidate,
      edits: [...flags.map((flag) => settingTo(flag, false)), ...candidate.edits],
      touches: [...flags.map(({ block }) => sourceOf(block.layer)), ...(candidate.touches ?? [])],
    }));
  }

  /** For a team's file, where a pattern would bring the built-in back for each teammate who has it off. */
  private flagging({ name }: Agent): CandidateEdit[] {
    const { site, major, agent, otherAgent } = this.config;
    if (name === agent.name || name === otherAgent?.name) return [];
    const file = fileFor(this.config, 'project');
    const isNative = valueAt(site.files.json(file).value, 'agents', name) !== undefined;
    const setting = (key: string): FileEdit[] => [
      { file, op: 'set', path: [isNative ? 'agents' : 'agent', name, key], value: true },
    ];
    const note = `Nobody can then pick or mention ${name} in this project. In the user scope it only leaves the model's list.`;
    // In release 2 a Markdown file that is read later undoes the first, and not the second.
    return [
      { edits: setting(isNative ? 'disabled' : 'disable'), note },
      ...(major === 2 ? [{ edits: setting('hidden') }] : []),
    ];
  }
}
