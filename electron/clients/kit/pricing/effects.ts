// Settings that add, remove or reword built-ins. `npm run measure` tries each alone, and pricing adds up their effects.
import type { Size } from '../../../base/counters/counter.ts';
import { isObject, type JsonObject } from '../../../base/json.ts';
import { type Layer, merged, nested, setting } from '../config/layers.ts';
import type { Measured, MeasuredEffect } from '../measured.ts';

/** By key, with dots between its parts: the value that departs from the client's default. The key names the effect. */
export type Variations = Readonly<Record<string, boolean | string>>;

export const variationsIn = (layers: readonly Layer[], variations: Variations): string[] =>
  Object.keys(variations).filter((key) => setting(layers, ...key.split('.')) === variations[key]);

/** A config with just these variations. */
export function configWith(keys: readonly string[], variations: Variations): JsonObject {
  const config = keys.map((key) => nested(key.split('.'), variations[key])).reduce(merged, undefined);
  return isObject(config) ? config : {};
}

const plus = <T extends Size>(size: T, more: Size): T => ({
  ...size,
  tokens: size.tokens + more.tokens,
  chars: size.chars + more.chars,
});

function withEffect(measured: Measured, effect: MeasuredEffect): Measured {
  const tools = measured.tools
    .filter(({ name }) => !effect.removes.includes(name))
    .map((tool) => {
      const change = effect.rewords.find(({ name }) => name === tool.name);
      return change ? { ...plus(tool, change), whenOff: tool.whenOff?.map((size) => plus(size, change)) } : tool;
    });
  return {
    ...measured,
    tools: [...tools, ...(effect.adds ?? [])],
    texts: { ...measured.texts, ...effect.texts },
    systemPrompt: plus(measured.systemPrompt, effect.prompt),
  };
}

/** A name that was measured to change nothing has no effect. */
export const withEffects = (measured: Measured, names: readonly string[]): Measured =>
  names.flatMap((name) => measured.effects?.[name] ?? []).reduce(withEffect, measured);
