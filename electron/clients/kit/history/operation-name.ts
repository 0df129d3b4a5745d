import { entriesOf, isString, valueAt } from '../../../base/json.ts';

const WRAPPERS_KEYS = ['resource', 'action', 'arguments', 'args'];
/** No client sends a name with a space in it. */
export const BETWEEN = ' ';
const NAME = /^[\w./:-]{0,128}$/;

/** A second name to count a call under, where its arguments are a wrapper's. Nothing but names is kept. */
export function operationName(wireName: string, input: unknown): string | undefined {
  const [action, resource] = [valueAt(input, 'action'), valueAt(input, 'resource') ?? ''];
  if (!isString(action) || !isString(resource) || !NAME.test(resource) || !NAME.test(action)) return undefined;
  return entriesOf(input).every(([key]) => WRAPPERS_KEYS.includes(key))
    ? [wireName, resource, action].join(BETWEEN)
    : undefined;
}
