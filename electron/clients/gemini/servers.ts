import type { Source } from '../../../shared/inventory/inventory.ts';
import { entriesOf, isObject, type JsonObject, valueAt } from '../../base/json.ts';
import type { ServerEntry } from '../kit/client.ts';
import { keysAt, type Layer, sourceOf } from '../kit/config/layers.ts';
import { type Config, listsAt, type NameList } from './config.ts';
import { entryFlaw } from './entry-check.ts';
import { startOf } from './launch.ts';
import { type Blockers, readBlockers } from './server-switches.ts';

export interface GeminiServer extends ServerEntry {
  blockers: Blockers;
  excludeTools: NameList[];
  /** A tool has to be in each of these. */
  includeTools: NameList[];
  /** Its entry in the settings says `"trust": true`, so its tools never ask. */
  trustedBy: Source | null;
}

const NOT_TRUSTED = 'Gemini CLI does not start it, since it does not trust this folder.';

function entryIn(layer: Layer | undefined, name: string): JsonObject {
  const entry = valueAt(layer?.value, 'mcpServers', name);
  return isObject(entry) ? entry : {};
}

/** An entry in the settings replaces those below it whole, but is laid over an extension's key by key. */
function resolve(config: Config, name: string, blockers: Blockers): GeminiServer[] {
  const declares = ({ value }: Layer): boolean => valueAt(value, 'mcpServers', name) !== undefined;
  const [own, ...hidden] = config.layers.filter(declares).reverse();
  const [extension, ...later] = config.extensions.filter(declares);
  const source = own ?? extension;
  if (!source) return [];
  const [base, top] = [entryIn(extension, name), entryIn(own, name)];
  const entry = { ...base, ...top, env: Object.fromEntries([base.env, top.env].flatMap(entriesOf)) };
  const flaw = entryFlaw(entry);
  if (flaw) {
    const replaces = hidden[0] ? ` This entry replaces the one in ${hidden[0].file} whole.` : '';
    const message = `Gemini CLI skips the server "${name}": ${flaw}.${replaces} Mend or remove the entry.`;
    config.problems.push({ kind: 'notice', file: source.file, message });
    return [];
  }

  const start = startOf(config, source, entry, extension?.variables);
  const lists = (key: string): NameList[] =>
    listsAt(config, [own ?? [], extension ?? []].flat(), ['mcpServers', name, key]);
  const offBy = blockers.others[0] ?? blockers.excluded[0] ?? blockers.disabled;
  const server: GeminiServer = {
    name,
    source: sourceOf(source),
    plugin: own ? undefined : extension?.name,
    shadows: [...hidden, ...later].map(sourceOf),
    ...start,
    offBy,
    starts: !offBy && !config.distrust,
    warnings: [
      ...(config.distrust ? [NOT_TRUSTED] : []),
      ...start.warnings,
      ...(top.enabled === false ? ['Its entry says "enabled": false, which Gemini CLI ignores.'] : []),
    ],
    blockers,
    excludeTools: lists('excludeTools'),
    includeTools: lists('includeTools'),
    trustedBy: own && top.trust ? sourceOf(own) : null,
  };
  return [server];
}

export function readServers(config: Config): GeminiServer[] {
  const blockersOf = readBlockers(config);
  const names = keysAt([...config.layers, ...config.extensions], 'mcpServers');
  return names.flatMap((name) => resolve(config, name, blockersOf(name)));
}
