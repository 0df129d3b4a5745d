import type { Size } from '../../electron/base/counters/counter.ts';
import type { Measured, MeasuredEffect, MeasuredTool } from '../../electron/clients/kit/measured.ts';
import type { Sent } from '../../electron/clients/kit/verify/request.ts';
import { definitionsOf, sizeOf, subtract } from './size.ts';

interface Reading<T> {
  /** The built-ins in a request, by name. By default, its definitions. */
  builtinsOf?(sent: T): Map<string, MeasuredTool>;
  /** The text that counts. By default, all of it. */
  proseOf?(sent: T): Size;
  /** No rule removes a tool that is added. */
  fixed?: true;
}

export function effectBetween<T extends Sent>(before: T, after: T, reading: Reading<T> = {}): MeasuredEffect {
  const { builtinsOf = definitionsOf, proseOf = ({ text }: Sent): Size => sizeOf(text), fixed } = reading;
  const [was, now] = [builtinsOf(before), builtinsOf(after)];
  const adds = [...now.values()].filter(({ name }) => !was.has(name)).map((tool) => ({ ...tool, fixed }));
  return {
    removes: [...was.keys()].filter((name) => !now.has(name)),
    ...(adds.length > 0 && { adds }),
    rewords: [...now.values()]
      .map((tool) => ({ name: tool.name, ...subtract(tool, was.get(tool.name) ?? tool) }))
      .filter(({ chars }) => chars !== 0),
    prompt: subtract(proseOf(after), proseOf(before)),
  };
}

/** Tries each name in turn, and keeps those that change the request. */
export async function effectsOf(
  names: readonly string[],
  effectOf: (name: string) => Promise<MeasuredEffect>,
): Promise<Measured['effects']> {
  const effects: Measured['effects'] = {};
  for (const name of names) {
    const effect = await effectOf(name);
    const { removes, adds = [], rewords, prompt } = effect;
    if (removes.length + adds.length + rewords.length > 0 || prompt.chars !== 0) effects[name] = effect;
  }
  return effects;
}
