import path from 'node:path';
import { stringify } from 'smol-toml';
import { entriesOf, type JsonObject, valueAt } from '../../base/json.ts';
import type { Site } from '../kit/client.ts';
import { type Layer, merged } from '../kit/config/layers.ts';
import { configWith, variationsIn } from '../kit/pricing/effects.ts';
import type { Call } from '../kit/verify/answers.ts';
import { mapValues, pick } from '../kit/verify/pick.ts';
import type { Copy, Stage } from '../kit/verify-adapter.ts';
import { readConfig } from './config.ts';
import { definesServer } from './entry-check.ts';
import { systemFolder } from './locations.ts';
import { loadingModeOf, type Mode, measuredFor, usesOpenAi } from './models.ts';
import { pluginLists } from './requirements.ts';
import { VARIATIONS } from './settings.ts';
import { copyOfItems } from './verify-items.ts';

/** As `Run.wire`: any provider but OpenAI's own, which gets one more built-in. */
export const OTHER_PROVIDER = 'other';

const SERVER_KEYS = ['enabled', 'enabled_tools', 'disabled_tools', 'omit_tools_from', 'tool_input_schema_max_bytes'];
const FEATURES = /^(?:shell_tool|unified_exec|view_image|goals|multi_agent|code_mode|tool_search)/;
const MOST_FOUND = 10_000;

export function refusal(site: Site): string | undefined {
  const acts = ({ scope, value }: Layer): boolean =>
    scope === 'managed' &&
    ['mcp_servers', 'hooks', 'notify', 'model_provider', 'openai_base_url', 'otel'].some((key) => valueAt(value, key));
  const { layers, requirements } = readConfig({ ...site, scopes: undefined });
  const hooks = path.join(systemFolder(site.environment), 'hooks.json');
  if (site.files.exists(hooks)) return `${hooks} is managed, and Codex would run its hooks whatever a copy says.`;
  const layer = pluginLists(requirements).length > 0 ? requirements : [...layers, requirements].find(acts);
  return (
    layer && `${layer.file} is managed, and names servers, hooks or hosts that Codex would use whatever a copy says.`
  );
}

/** Calls that return every tool which the model can look up. `names` are those to search for. */
export function lookUps(mode: Mode, names: readonly string[]): Call[] {
  if (mode === 'eager') return [];
  if (mode === 'search') {
    const query = ['mcp', ...names].join(' ');
    return [{ item: { type: 'tool_search_call', execution: 'client', arguments: { query, limit: MOST_FOUND } } }];
  }
  const input = `// @exec: {"max_output_tokens": 1000000}\ntext(ALL_TOOLS.map((tool) => tool.name).join('\\n'))`;
  return [{ item: { type: 'custom_tool_call', name: 'exec', input } }];
}

function copyOfLayer({ value }: Pick<Layer, 'value'>, { setup, replay }: Stage): JsonObject {
  const valid = setup.servers.map(({ name }) => name);
  const features = entriesOf(valueAt(value, 'features')).filter(([name]) => FEATURES.test(name));
  return {
    ...pick(value, ['web_search']),
    agents: pick(valueAt(value, 'agents'), ['enabled']),
    features: Object.fromEntries(features.filter(([, flag]) => typeof flag === 'boolean')),
    mcp_servers: mapValues(pick(valueAt(value, 'mcp_servers'), valid), (entry, name) => ({
      ...(definesServer(entry) && replay(name)),
      ...pick(entry, SERVER_KEYS),
    })),
  };
}

export function copy(stage: Stage): Copy {
  const { site, inventory, project } = stage;
  const config = readConfig(site);
  const { layers } = config;
  const home = stage.placeOf(config.home);
  const items = copyOfItems(config, stage);
  const files: Copy['files'] = {};
  // Each project layer goes one folder further down, so that they keep their order.
  let { startIn } = stage;
  for (const layer of layers.filter(({ scope, value }) => scope === 'project' && value !== undefined)) {
    if (Object.keys(files).length > 0) startIn = path.join(startIn, 'inner');
    files[path.join(startIn, '.codex', 'config.toml')] = stringify(copyOfLayer(layer, stage));
  }
  // The run has no plugins, so their servers go into the user's file.
  const own = layers.filter(({ scope }) => scope === 'plugin' || scope === 'user');
  const value = own.map((layer) => layer.value).reduce(merged, undefined);
  const varied = configWith(variationsIn(layers, VARIATIONS), VARIATIONS);
  const projects = { [project]: { trust_level: 'trusted' } };
  files[path.join(home, 'config.toml')] = stringify(
    [items.settings, { ...varied, projects }].reduce(merged, copyOfLayer({ value }, stage)),
  );
  const names = inventory.tools.flatMap(({ server, name }) => (server === null ? [] : [server, name]));
  return {
    files: { ...items.files, ...files },
    startIn,
    variables: { CODEX_HOME: home },
    model: inventory.model.id ?? undefined,
    wire: usesOpenAi(layers) ? undefined : OTHER_PROVIDER,
    calls: lookUps(loadingModeOf(measuredFor(inventory.model.id)), [...new Set(names)]),
    // A plugin's tools name it, and the copy has them as any other server's.
    otherPrompt: inventory.loading === 'eager' && config.plugins.length > 0,
    unseen: [
      "The skills of Codex's plugins, the apps of a ChatGPT account and its list of models are not part of this run.",
    ],
  };
}
