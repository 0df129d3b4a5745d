import type { Rule } from '../../../../shared/inventory/inventory.ts';
import { offByKey, offByVariable } from '../../kit/items/key-switch.ts';
import { FEATURES, featuresOf } from '../features.ts';
import type { ItemContext } from './context.ts';

/** The key or variable that has this feature in force. */
export function offByFeature({ config, variables }: ItemContext, feature: string): Rule | null {
  const setter = featuresOf(config, variables).get(feature);
  if (!setter) return null;
  const value = FEATURES[feature]?.keys?.[setter];
  return value === undefined ? offByVariable(setter) : offByKey(config, { path: [setter], on: !value, off: [value] });
}
