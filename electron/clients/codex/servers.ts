import { isObject, stringsOf, valueAt } from '../../base/json.ts';
import type { ServerEntry } from '../kit/client.ts';
import { decidingLayer, keysAt, sourceOf } from '../kit/config/layers.ts';
import { counts } from '../kit/config/scopes.ts';
import { type Config, entryIn, entryPath, mergedEntry, ruleAt, WILL_NOT_START } from './config.ts';
import { definesServer, entryFlaw, nameFlaw } from './entry-check.ts';
import { startOf } from './launch.ts';
import { barOn } from './requirements.ts';

export interface CodexServer extends ServerEntry {
  /** `omit_tools_from`: the routes by which its tools may not reach the model. */
  omitted: string[];
  schemaBytes: number;
  pluginTitle?: string;
}

const DEFAULT_SCHEMA_BYTES = 5000;

function serverOf(name: string, entry: unknown, config: Config): CodexServer[] {
  const { layers } = config;
  const [source, ...shadows] = layers
    .filter((layer) => definesServer(entryIn(layer, name)))
    .map(sourceOf)
    .reverse();
  if (!source) return [];
  const plugin = config.plugins.find((server) => server.name === name);
  const bar = barOn(config.requirements, name, entry, plugin?.id);
  const starts = !bar && valueAt(entry, 'enabled') !== false;
  const schemaBytes = valueAt(entry, 'tool_input_schema_max_bytes');
  return [
    {
      name,
      source,
      plugin: plugin?.id,
      pluginTitle: plugin?.title,
      shadows,
      ...startOf(config, name, entry),
      offBy: starts ? null : (bar ?? ruleAt(layers, entryPath(name, 'enabled'))),
      starts,
      skipped: nameFlaw(name),
      omitted: stringsOf(valueAt(entry, 'omit_tools_from')),
      schemaBytes: typeof schemaBytes === 'number' ? schemaBytes : DEFAULT_SCHEMA_BYTES,
    },
  ];
}

export function readServers(config: Config): CodexServer[] {
  const { site, layers, problems } = config;
  return keysAt(layers, 'mcp_servers').flatMap((name) => {
    const entry = mergedEntry(layers, name);
    const flaw = entryFlaw(entry);
    if (!flaw) return serverOf(name, entry, config);
    // What an override rests on may be in a scope that is left out.
    if (site.scopes && !counts(site, 'user') && isObject(entry) && !definesServer(entry)) return [];
    const file = decidingLayer(layers, ...entryPath(name))?.file ?? '';
    const message = `The entry for ${name} is invalid: ${flaw}. ${WILL_NOT_START} Mend the entry, or remove it.`;
    problems.push({ kind: 'broken', file, message });
    return [];
  });
}
