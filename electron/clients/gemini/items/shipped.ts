// The sizes of Gemini CLI's own wording.
import type { Size } from '../../../base/counters/counter.ts';
import type { Measured } from '../../kit/measured.ts';
import { pickMeasured, sizeOfText } from '../../kit/pricing/builtins.ts';
import MEASURED from '../measured.json' with { type: 'json' };
import { variantOf } from '../models.ts';

export const measuredFor = (model: string | null): Measured =>
  pickMeasured(MEASURED, ({ variant }) => variant === variantOf(model));

export const shipped = (model: string | null, name: string): Size => sizeOfText(measuredFor(model), name);

/** The skills or subagents that come with it. They are the same for every model. */
export const shippedNames = (kind: 'skill' | 'subagent'): string[] =>
  Object.keys(measuredFor(null).texts).flatMap((key) =>
    key.startsWith(`${kind}:`) ? [key.slice(kind.length + 1)] : [],
  );
