// The sizes of OpenCode's own wording, which are the same in every wire format.
import type { Size } from '../../../base/counters/counter.ts';
import type { Measured } from '../../kit/measured.ts';
import { pickMeasured, sizeOfText } from '../../kit/pricing/builtins.ts';
import type { Major } from '../locations.ts';
import MEASURED from '../measured.json' with { type: 'json' };

const measuredOf = (major: Major): Measured => pickMeasured(MEASURED, ({ version }) => version.startsWith(`${major}.`));

export const shipped = (major: Major, name: string): Size => sizeOfText(measuredOf(major), name);

/** The entries of the skills or subagents that come with OpenCode, by name. */
export const shippedItems = (major: Major, kind: 'skill' | 'subagent'): Map<string, Size> =>
  new Map(
    Object.keys(measuredOf(major).texts)
      .filter((key) => key.startsWith(`${kind}:`))
      .map((key) => [key.slice(kind.length + 1), shipped(major, key)]),
  );
