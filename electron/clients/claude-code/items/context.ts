import type { ItemRef } from '../../../../shared/inventory/items.ts';
import type { Size } from '../../../base/counters/counter.ts';
import type { Variables } from '../../../base/environment.ts';
import { setting } from '../../kit/config/layers.ts';
import type { Config } from '../config.ts';
import type { Shipped } from '../measured.ts';
import type { Plugin } from '../plugins.ts';
import type { Rules } from '../rules.ts';

/** What every provider of items reads from. */
export interface ItemContext {
  config: Config;
  rules: Rules;
  servers: readonly { name: string }[];
  variables: Variables;
  /** What Claude Code brings along for this model. Null stands for the one in the config. */
  shipped(model: string | null): Shipped;
}

export const parentOf = (plugin: Plugin | undefined): ItemRef | undefined =>
  plugin && { kind: 'plugin', name: plugin.id };

export const onlyWith = ({ id }: Plugin): string =>
  `Claude Code has no switch for this part of a plugin. Switch off the plugin ${id}`;

export function positiveSetting({ settings }: Config, key: string): number | undefined {
  const value = setting(settings, key);
  return typeof value === 'number' && value > 0 ? value : undefined;
}

/** What stands for an item while the built-in that its listing belongs to is off. */
export const withoutTool = ({ rules }: ItemContext, name: string): { sent: string; reduced: string } | undefined =>
  rules.verdict({ server: null, name }).offBy ? { sent: '', reduced: `${name} is off` } : undefined;

export const scaled = ({ tokens, chars }: Size, factor: number): Size => ({
  tokens: Math.round(tokens * factor),
  chars: Math.round(chars * factor),
});
