import { MASK, namedArguments, secretsUnder } from '../../../shared/base/secrets.ts';
import type { Pair, ServerSpec } from '../../../shared/base/server-spec.ts';
import type { Change } from '../../../shared/changes/change.ts';
import type { Mask } from '../../base/secrets.ts';
import { keyOf, sameJson } from '../../files/edits/edits.ts';

/** Goes through a spec's values. Each comes with its name: its key, the flag before it, or its field. */
function mapValues(spec: ServerSpec, change: (name: string, value: string) => string): ServerSpec {
  const pairs = (list: Pair[]): Pair[] => list.map(([name, value]) => [name, change(name, value)]);
  if (spec.transport !== 'stdio') return { ...spec, url: change('url', spec.url), headers: pairs(spec.headers) };
  const args = namedArguments(spec.args).map(([flag, arg]) => change(flag || 'args', arg));
  return { ...spec, command: change('command', spec.command), args, env: pairs(spec.env) };
}

/** A part that only its place in the value gives away, as in a header, is masked too. */
const maskValue = (name: string, value: string, mask: Mask): string =>
  mask(secretsUnder(name, value).reduce((masked, secret) => masked.replaceAll(secret, MASK), value));

export const maskSpec = (spec: ServerSpec, mask: Mask): ServerSpec =>
  mapValues(spec, (name, value) => maskValue(name, value, mask));

function valuesIn(spec: ServerSpec): Pair[] {
  const values: Pair[] = [];
  mapValues(spec, (name, value) => {
    values.push([name, value]);
    return value;
  });
  return values;
}

const partsOf = (url: string): string[] => url.split(/([/?&#@])/);

/** A URL that was edited beside its secrets. Each part that holds one has to stand as it was shown. */
function withSecretsOf(original: string, url: string, mask: Mask): string | undefined {
  const [real, shown] = [partsOf(original), partsOf(maskValue('url', original, mask))];
  const restored = partsOf(url).map((part) => {
    if (!part.includes(MASK)) return part;
    const at = shown.indexOf(part);
    return real.length === shown.length && at === shown.lastIndexOf(part) ? real[at] : undefined;
  });
  return restored.includes(undefined) ? undefined : restored.join('');
}

/**
 * Puts a secret of `original` back where its mask was taken to another place. `lost` names values
 * edited around a mask, and masks that could stand for either of two secrets.
 */
export function unmaskSpec(
  spec: ServerSpec,
  original: ServerSpec | null,
  mask: Mask,
): { spec: ServerSpec; lost: string[] } {
  const written = original ? valuesIn(original) : [];
  const staying = new Set(valuesIn(spec).map(keyOf));
  const taken = written.filter((pair) => !staying.has(keyOf(pair)));
  const lost: string[] = [];
  const restored = mapValues(spec, (name, value) => {
    if (!value.includes(MASK) || written.some((pair) => sameJson(pair, [name, value]))) return value;
    const fitting = taken.filter(([known, secret]) => known === name && maskValue(name, secret, mask) === value);
    const [secret, another] = new Set(fitting.map((pair) => pair[1]));
    const isUrl = spec.transport !== 'stdio' && value === spec.url && original && original.transport !== 'stdio';
    const found = secret ?? (isUrl ? withSecretsOf(original.url, value, mask) : undefined);
    if (found === undefined || another !== undefined) lost.push(name);
    return found ?? value;
  });
  return { spec: restored, lost };
}

/** A change as a refusal names it. Its kind and name say which it is, so what was typed into it can go. */
export function maskChange(change: Change, mask: Mask): Change {
  if (change.kind !== 'entry') return change;
  if (change.action === 'add') return { ...change, spec: maskSpec(change.spec, mask), settings: undefined };
  return change.action === 'change' ? { ...change, fields: [] } : change;
}
