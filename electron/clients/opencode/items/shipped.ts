// The sizes of OpenCode's own wording, which are the same in every wire format.
import type { Size } from '../../../base/counters/counter.ts';
import type { Measured } from '../../kit/measured.ts';
import { pickMeasured } from '../../kit/pricing/builtins.ts';
import type { Major } from '../locations.ts';
import MEASURED from '../measured.json' with { type: 'json' };

const textsOf = (major: Major): Measured['texts'] =>
  pickMeasured(MEASURED, ({ version }) => version.startsWith(`${major}.`)).texts;

export function shipped(major: Major, name: string): Size {
  const size = textsOf(major)[name];
  if (!size) throw new Error(`The built-in figures lack "${name}". Regenerate them with \`npm run measure\`.`);
  return size;
}

/** The entries of the skills or subagents that come with OpenCode, by name. */
export const shippedItems = (major: Major, kind: 'skill' | 'subagent'): Map<string, Size> =>
  new Map(
    Object.keys(textsOf(major))
      .filter((key) => key.startsWith(`${kind}:`))
      .map((key) => [key.slice(kind.length + 1), shipped(major, key)]),
  );
