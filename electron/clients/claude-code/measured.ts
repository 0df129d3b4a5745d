// The built-ins of one session: those that were measured, as its model, provider and settings change them.
import type { SessionKind } from '../../../shared/inventory/inventory.ts';
import type { Size } from '../../base/counters/counter.ts';
import type { Variables } from '../../base/environment.ts';
import type { Measured, MeasuredTool } from '../kit/measured.ts';
import { pickMeasured, sizeOfText } from '../kit/pricing/builtins.ts';
import type { Config } from './config.ts';
import { featuresOf, hidesWorkflowSkill, isYes, WORKFLOW_SKILL } from './features.ts';
import MEASURED from './measured.json' with { type: 'json' };
import { familyOf, hasTaskList, isRewordedByAutoMode, PROVIDERS, providerOf, variantName } from './models.ts';

export const TASK_LIST_VARIABLE = 'CLAUDE_CODE_ENABLE_TODO_TOOLS';

const isOfTaskList = ({ name }: MeasuredTool): boolean => /^Task(?:Create|Get|List|Update)$/.test(name);

export interface SessionBuiltins {
  measured: Measured;
  /** By a built-in's name: the setting that leaves it out. */
  removedBy: ReadonlyMap<string, string>;
  /** All that tells these built-ins from those of a headless session with no settings. */
  circumstances: string[];
}

type Named = Size & { name: string };

/** The size is of its line in the listing. */
export interface ShippedSkill extends Named {
  /** Line breaks within it, which the listing's budget does not count. */
  breaks?: number;
  /** It loses its description to a full listing, as a person's own skill does. */
  yields?: boolean;
  /** The features that take it away. */
  leavesWith?: string[];
}

/** Neither these nor the wording around them is in `systemPrompt`. */
export interface ClaudeMeasured extends Measured {
  skills: ShippedSkill[];
  subagents: Named[];
  styles: Named[];
}

export interface Shipped extends Pick<ClaudeMeasured, 'skills' | 'subagents' | 'styles'> {
  text(name: string): Size;
}

const plus = (size: Size, more: Size): Size => ({ tokens: size.tokens + more.tokens, chars: size.chars + more.chars });

const variantFor = (family: string, session: SessionKind): ClaudeMeasured =>
  pickMeasured<ClaudeMeasured>(MEASURED, ({ variant }) => variant === variantName(family, session));

export function shippedWith(model: string, session: SessionKind): Shipped {
  const measured = variantFor(familyOf(model), session);
  const { skills, subagents, styles } = measured;
  return { skills, subagents, styles, text: (name) => sizeOfText(measured, name) };
}

function reworded(tool: MeasuredTool, changes: (Size & { name: string })[]): MeasuredTool {
  const own = changes.filter(({ name }) => name === tool.name);
  const changed = <Sized extends Size>(size: Sized): Sized => ({ ...size, ...own.reduce<Size>(plus, size) });
  return { ...changed(tool), whenOff: tool.whenOff?.map(changed) };
}

/** Without its skill, Workflow carries the skill's text, as it does while Skill is off. */
function withoutSkill(tool: MeasuredTool): MeasuredTool {
  const size = tool.name === 'Workflow' && tool.whenOff?.find(({ off }) => off === 'Skill');
  return size ? { name: tool.name, tokens: size.tokens, chars: size.chars } : tool;
}

export function builtinsFor(config: Config, variables: Variables, model: string, inAutoMode: boolean): SessionBuiltins {
  const { session } = config.site;
  const base = variantFor(familyOf(model), session);
  const features = featuresOf(config, variables);
  if (inAutoMode && isRewordedByAutoMode(model)) features.set('auto-mode', 'auto mode');
  const effects = [...features].flatMap(([name, setter]) => {
    const effect = base.effects?.[name];
    return effect ? [{ ...effect, setter }] : [];
  });

  const lacksSkill = features.has('no-bundled-skills') || hidesWorkflowSkill(config);
  const toolsOf = (variant: Measured): MeasuredTool[] => {
    const rewordings = [...features.keys()]
      .filter((name) => name !== 'no-bundled-skills')
      .flatMap((name) => variant.effects?.[name]?.rewords ?? []);
    return variant.tools.map((tool) => reworded(lacksSkill ? withoutSkill(tool) : tool, rewordings));
  };
  // Only the older models have the task list by default, so it was measured on them.
  const asksForTasks = isYes(variables[TASK_LIST_VARIABLE]);
  const tasks = asksForTasks || hasTaskList(model) ? toolsOf(variantFor('legacy', session)).filter(isOfTaskList) : [];
  const tools = [...toolsOf(base).filter((tool) => !isOfTaskList(tool)), ...tasks].sort((a, b) =>
    a.name.toLowerCase() < b.name.toLowerCase() ? -1 : 1,
  );

  const provider = providerOf(variables);
  const removedBy = new Map(effects.flatMap(({ removes, setter }) => removes.map((name) => [name, setter] as const)));
  if (provider === 'bedrock') removedBy.set('WebSearch', PROVIDERS.bedrock);
  // The text on commits that goes with Bash has gone with this feature already, and must not go twice.
  const spent = base.prompts.filter(({ tool }) => tool === 'Bash' && features.has('no-git-instructions'));
  const prompts = base.prompts.filter((prompt) => !spent.includes(prompt));
  const systemPrompt = [...effects.map(({ prompt }) => prompt), ...spent].reduce(plus, base.systemPrompt);
  const circumstances = [
    session !== 'headless' && session,
    provider !== 'anthropic' && provider,
    asksForTasks && TASK_LIST_VARIABLE,
    lacksSkill && WORKFLOW_SKILL,
    ...features.keys(),
  ].filter((word) => word !== false);
  return { measured: { ...base, tools, prompts, systemPrompt }, removedBy, circumstances };
}
