import type { Rule } from '../../../shared/inventory/inventory.ts';
import { groupedBy } from '../../base/collections.ts';
import { entriesOf, isObject, valueAt } from '../../base/json.ts';
import type { ServerEntry } from '../kit/client.ts';
import { type Layer, ruleOf, sourceOf } from '../kit/config/layers.ts';
import type { Config } from './config.ts';
import { entryFlaw, isNativeKey, isSwitchOnly, nameFlaw } from './config-check.ts';
import { type Declared, mergedEntry } from './declared.ts';
import { startOf } from './launch.ts';
import { removalOf, SERVERS_PLUGIN } from './own-plugins.ts';
import { policiesOn } from './policies.ts';
import type { Rules } from './rules.ts';

/** The key that switches an entry, and the value that means off. */
export interface Switch {
  path: string[];
  off: boolean;
}

export interface OpenCodeServer extends ServerEntry {
  /** The entries that count, lowest priority first. */
  declared: Declared[];
  codemode: boolean;
}

/** OpenCode 1 honours both keys in both shapes, `enabled` first. OpenCode 2 has one for each shape. */
export function switchOf({ path, entry }: Pick<Declared, 'path' | 'entry'>, config: Config): Switch {
  const native = path.length === 3;
  const usesDisabled = config.major === 2 ? native : !('enabled' in entry) && (native || 'disabled' in entry);
  return usesDisabled ? { path: [...path, 'disabled'], off: true } : { path: [...path, 'enabled'], off: false };
}

/** OpenCode 1 converts such an entry, and with no switch it comes out on, whatever an earlier file says. */
function isConverted({ path, entry }: Declared): boolean {
  const oauthKeys = entriesOf(entry.oauth).map(([key]) => key);
  return (
    path.length === 3 || 'codemode' in entry || isObject(entry.timeout) || oauthKeys.some((key) => key.includes('_'))
  );
}

const startsSomething = (entry: unknown): boolean => !!(valueAt(entry, 'command') ?? valueAt(entry, 'url'));

/** Each release turns down the other's way to write a timeout, in the other's shape of entry. */
function timeoutFlaw({ major }: Config, path: string[], entry: unknown): string | undefined {
  const timeout = valueAt(entry, 'timeout');
  if (major === 2) return path.length === 2 && isObject(timeout) ? '"timeout" has to be a number here' : undefined;
  const converted = path.length === 3 && valueAt(entry, 'enabled') === undefined;
  return converted && typeof timeout === 'number' ? '"timeout" has to be an object here' : undefined;
}

function declaredIn(config: Config, { file, scope, value }: Layer): Declared[] {
  const all = entriesOf(valueAt(value, 'mcp'));
  const native = all.filter(([name, entry]) => name === 'servers' && isNativeKey(name, entry));
  const found = [
    ...all
      .filter(([name, entry]) => !isNativeKey(name, entry))
      .map(([name, entry]) => ({ name, entry, path: ['mcp', name] })),
    ...entriesOf(native[0]?.[1]).map(([name, entry]) => ({ name, entry, path: ['mcp', 'servers', name] })),
  ];
  const usable = found.flatMap(({ name, entry, path }): Declared[] => {
    const flaw = entryFlaw(entry) ?? timeoutFlaw(config, path, entry);
    if (isObject(entry) && !flaw) return [{ file, scope, name, path, entry, whole: true }];
    if (config.major === 1 && (path.length === 2 || (isSwitchOnly(entry) && !valueAt(entry, 'disabled')))) {
      const enabled = valueAt(entry, 'enabled');
      if (isSwitchOnly(entry) && startsSomething(entry)) {
        const message = `OpenCode 1 reads only "enabled" from the entry for "${name}": ${flaw}.`;
        config.problems.push({ kind: 'notice', file, message });
      }
      return isSwitchOnly(entry) ? [{ file, scope, name, path, entry: { enabled }, whole: false }] : [];
    }
    const why = isSwitchOnly(entry) && !startsSomething(entry) ? 'only a whole entry can switch a server' : flaw;
    config.problems.push({ kind: 'notice', file, message: `OpenCode ignores the entry for "${name}": ${why}.` });
    return [];
  });
  // Where one file has a server in both shapes, each release prefers its own.
  return [...new Map((config.major === 1 ? usable.toReversed() : usable).map((one) => [one.name, one])).values()].sort(
    (a, b) => usable.indexOf(a) - usable.indexOf(b),
  );
}

function switchedOffBy(config: Config, declared: Declared[]): Rule | null {
  for (const one of declared.toReversed()) {
    const { path, off } = switchOf(one, config);
    const value = valueAt(one.entry, path.at(-1) ?? '');
    if (value === off) return { file: one.file, scope: one.scope, text: `${path.join('.')}: ${off}` };
    if (value === !off || isConverted(one)) break;
  }
  return null;
}

export function readServers(config: Config, rules: Rules): OpenCodeServer[] {
  const byName = groupedBy(
    config.layers.flatMap((layer) => declaredIn(config, layer)),
    ({ name }) => name,
  );
  const removal = removalOf(config, SERVERS_PLUGIN);
  return [...byName].flatMap(([name, all]): OpenCodeServer[] => {
    const [main, ...hidden] = all.filter(({ whole }) => whole).reverse();
    if (!main) return [];
    const declared = config.major === 1 ? all : [main];
    const entry = mergedEntry(declared);
    const start = startOf(config, declared, main);
    const policy = policiesOn(config, name).at(-1);
    const offBy = removal ?? (policy?.denies ? ruleOf(policy) : switchedOffBy(config, declared));
    // Earlier releases of Tare switched a server off in OpenCode 2 with a deny of all its tools.
    const muting = config.major === 2 ? rules.muting(name) : undefined;
    return [
      {
        name,
        source: sourceOf(main),
        shadows: hidden.map(sourceOf),
        ...start,
        offBy: offBy ?? (muting ? ruleOf(muting) : null),
        starts: offBy === null,
        skipped: nameFlaw(name),
        warnings: [
          ...start.warnings,
          ...(muting && !offBy ? ['All its tools are denied, but OpenCode still starts it.'] : []),
        ],
        declared,
        codemode: config.major === 2 && entry.codemode !== false,
      },
    ];
  });
}
