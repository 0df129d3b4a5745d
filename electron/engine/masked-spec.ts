import type { Pair, ServerSpec } from '../../shared/server-spec.ts';
import { isSecretValue, MASK, type Mask } from '../secrets.ts';

/** Goes through a spec's values. Each comes with its name: its key, the flag before it, or its field. */
function mapValues(spec: ServerSpec, change: (name: string, value: string) => string): ServerSpec {
  const pairs = (list: Pair[]): Pair[] => list.map(([name, value]) => [name, change(name, value)]);
  if (spec.transport !== 'stdio') return { ...spec, url: change('url', spec.url), headers: pairs(spec.headers) };
  const args = spec.args.map((arg, index) => {
    const before = spec.args[index - 1] ?? '';
    return change(/^--?[\w-]+$/.test(before) && !arg.startsWith('-') ? before : 'args', arg);
  });
  return { ...spec, command: change('command', spec.command), args, env: pairs(spec.env) };
}

const maskValue = (name: string, value: string, mask: Mask): string =>
  isSecretValue(name, value) ? MASK : mask(value);

export const maskSpec = (spec: ServerSpec, mask: Mask): ServerSpec =>
  mapValues(spec, (name, value) => maskValue(name, value, mask));

/** Puts the secrets of `original` back where a value is as `maskSpec` showed it. `lost` names values edited around a mask. */
export function unmaskSpec(
  spec: ServerSpec,
  original: ServerSpec | null,
  mask: Mask,
): { spec: ServerSpec; lost: string[] } {
  const hidden: { name: string; shown: string; value: string }[] = [];
  if (original) {
    mapValues(original, (name, value) => {
      hidden.push({ name, shown: maskValue(name, value, mask), value });
      return value;
    });
  }
  const lost: string[] = [];
  const restored = mapValues(spec, (name, value) => {
    if (!value.includes(MASK)) return value;
    const index = hidden.findIndex((known) => known.name === name && known.shown === value);
    const [match] = index === -1 ? [] : hidden.splice(index, 1);
    if (!match) lost.push(name);
    return match?.value ?? value;
  });
  return { spec: restored, lost };
}
