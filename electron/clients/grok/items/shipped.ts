import type { Size } from '../../../base/counters/counter.ts';
import { pickMeasured, sizeOfText } from '../../kit/pricing/builtins.ts';
import type { Config } from '../config.ts';
import MEASURED from '../measured.json' with { type: 'json' };
import { variantOf } from '../models.ts';

/** The size of a piece of Grok's own wording. */
export const shipped = (config: Config, model: string | null, name: string): Size =>
  sizeOfText(
    pickMeasured(MEASURED, ({ variant }) => variant === variantOf(config, model)),
    name,
  );
