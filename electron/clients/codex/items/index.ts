import { lazy } from '../../../base/collections.ts';
import type { Counter } from '../../../base/counters/counter.ts';
import type { ItemProvider } from '../../kit/client.ts';
import type { Wording } from '../../kit/item-source.ts';
import type { Config } from '../config.ts';
import { installedPlugins } from '../plugins.ts';
import { hookItems } from './hooks.ts';
import { instructionItems } from './instructions.ts';
import { otherItems } from './other.ts';
import { pluginItems } from './plugins.ts';
import { promptChange } from './prompt.ts';
import { skillItems } from './skills.ts';
import { subagentItems } from './subagents.ts';

export interface CodexItems {
  providers: ItemProvider[];
  /** What the list of roles adds to this built-in. */
  growthOf(builtin: string, model: string | null): Wording;
  /** What to add to the measured system prompt, in tokens. */
  promptChange(model: string | null, counter: Counter): number;
}

export function readItems(config: Config): CodexItems {
  const plugins = lazy(() => installedPlugins(config.site, config.home, config.layers));
  const { provider: subagents, growthOf } = subagentItems(config);
  const skills = skillItems(config, plugins);
  return {
    providers: [
      instructionItems(config),
      skills,
      subagents,
      pluginItems(config, plugins),
      hookItems(config, plugins),
      otherItems(config),
    ],
    growthOf,
    promptChange: (model, counter) => promptChange(config, model, counter),
  };
}
