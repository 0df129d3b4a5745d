import path from 'node:path';
import { stringify } from 'smol-toml';
import type { Tool } from '../../../shared/inventory/inventory.ts';
import { entriesOf, isObject, type JsonObject, stringsOf, valueAt } from '../../base/json.ts';
import type { Site } from '../kit/client.ts';
import { merged, nested, setting } from '../kit/config/layers.ts';
import { mirrored, movedFolders } from '../kit/items/mirror.ts';
import type { Call } from '../kit/verify/answers.ts';
import { mapValues, pick } from '../kit/verify/pick.ts';
import type { Copy, Stage } from '../kit/verify-adapter.ts';
import { FEATURES } from './builtins.ts';
import { type Config, readConfig } from './config.ts';
import { type Declared, declaredServers } from './declared.ts';
import { entryFlaw } from './entry-check.ts';
import { expandHome, VENDORS } from './items/places.ts';
import { listedPlugins } from './items/plugins.ts';
import { modelOf, variantOf } from './models.ts';
import { isLoaded } from './plugins.ts';
import { isStub, STUB } from './servers.ts';
import { OVERRIDES, VARIATIONS } from './settings.ts';

/** Grok expands variables in its config, so a model of the user's can be pointed at a port that is not known yet. */
export const MOCK_VARIABLE = 'TARE_MOCK_URL';

/** The most hits that one search returns. */
const MOST_HITS = 255;
const NAMES_IN_A_QUERY = 100;

const COMPAT = VENDORS.flatMap((vendor) => ['mcps', 'agents', 'rules', 'skills'].map((part) => [vendor, part]));
/** Lists of files and folders that hold items. */
const PLACES = [
  ['skills', 'paths'],
  ['skills', 'ignore'],
  ['paths', 'extra_rule_dirs'],
];
const SWITCHES = [
  ['disabled_mcp_servers'],
  ['disabled_mcp_tools'],
  ['folder_trust', 'enabled'],
  ['claude_compat', 'imported'],
  ['skills', 'disabled'],
  ...COMPAT.map((keys) => ['compat', ...keys]),
  ...FEATURES.map(({ path: key }) => key),
  ...Object.keys(VARIATIONS).map((key) => key.split('.')),
];
const VARIABLES = [
  'GROK_FOLDER_TRUST',
  ...COMPAT.map((keys) => `GROK_${keys.join('_').toUpperCase()}_ENABLED`),
  ...FEATURES.flatMap(({ variable }) => variable ?? []),
  ...Object.values(OVERRIDES),
];
const OFFLINE = { cli: { auto_update: false }, features: { telemetry: false, remote_fetch: false } };

export function refusal(site: Site): string | undefined {
  const { locations } = readConfig(site);
  const system = [...locations.managed, ...locations.required].filter((file) => path.dirname(file) !== locations.home);
  const reasons = system.flatMap((file) =>
    ['hooks', 'mcp_servers', 'plugins', 'extra_known_marketplaces', 'auth', 'endpoints', 'model']
      .filter((key) => entriesOf(valueAt(site.files.json(file).value, key)).length > 0)
      .map((key) => `${file} sets ${key}, which Grok would act on whatever the copy says.`),
  );
  return reasons[0];
}

export const mockModel = (model: string, backend: string): JsonObject => ({
  model,
  api_backend: backend,
  base_url: `\${${MOCK_VARIABLE}}`,
  api_key: 'dummy',
  // Far more than any search returns, so that Grok does not stop to compact the history.
  context_window: 10_000_000,
});

/** Searches that between them return every one of these tools that Grok has. */
export function searchesFor(tools: readonly Pick<Tool, 'wireName'>[]): Call[] {
  return Array.from({ length: Math.ceil(tools.length / NAMES_IN_A_QUERY) }, (_, index) => {
    const names = tools.slice(index * NAMES_IN_A_QUERY, (index + 1) * NAMES_IN_A_QUERY).map(({ wireName }) => wireName);
    return { name: 'search_tool', input: { query: names.join(' '), limit: MOST_HITS } };
  });
}

/** The file and table in the copy for an entry. */
function placeOf(
  stage: Stage,
  config: Config,
  { source, native, ofFolder }: Declared,
  startIn: string,
): [string, ...string[]] {
  const { file, scope } = source;
  if (scope === 'project') {
    const inRepository = path.relative(config.locations.folders.at(-1) ?? '', file);
    return [path.join(stage.project, inRepository), native ? 'mcp_servers' : 'mcpServers'];
  }
  if (scope === 'local') return [path.join(stage.home, '.claude.json'), 'projects', startIn, 'mcpServers'];
  if (!native && scope !== 'plugin') return [stage.placeOf(file), 'mcpServers'];
  return [
    ofFolder ? path.join(stage.project, '.grok', 'config.toml') : stage.placeOf(config.locations.user),
    'mcp_servers',
  ];
}

export function copy(stage: Stage): Copy {
  const { site, setup, inventory, project, startIn } = stage;
  const config = readConfig(site);
  const user = stage.placeOf(config.locations.user);
  const values: JsonObject = { [user]: OFFLINE };
  const put = (file: string, keys: string[], value: unknown): void => {
    values[file] = merged(values[file], nested(keys, value));
  };

  for (const keys of SWITCHES) {
    for (const layer of config.layers) {
      const value = valueAt(layer.value, ...keys);
      if (value !== undefined) put(user, keys, value);
    }
  }
  for (const keys of PLACES) {
    const written = stringsOf(setting(config.layers, ...keys));
    put(
      user,
      keys,
      written.map((place) => stage.placeOf(path.resolve(site.project, expandHome(config, place)))),
    );
  }
  const plugins = listedPlugins(config);
  put(user, ['plugins'], {
    paths: plugins.map(({ root }) => stage.placeOf(root)),
    enabled: plugins.filter(isLoaded).map(({ name }) => name),
    disabled: plugins.filter((plugin) => !isLoaded(plugin)).map(({ name }) => name),
  });
  for (const { name, root, manifest } of plugins)
    put(stage.placeOf(path.join(root, 'plugin.json')), [], { name, ...pick(manifest, ['skills', 'commands']) });
  // Grok skips an instruction file that git ignores.
  const ignored = site.files.text(path.join(config.locations.folders.at(-1) ?? '', '.gitignore')).text;
  if (ignored) values[path.join(project, '.gitignore')] = ignored;

  for (const declared of declaredServers(config).filter(({ entry }) => !entryFlaw(entry))) {
    const server = setup.servers.find(({ name }) => name === declared.name);
    // A plugin is only its Markdown, so its server stands in one of Grok's own files, unless another has its name.
    if (!server || (declared.source.scope === 'plugin' && server.source.file !== declared.source.file)) continue;
    const [file, ...keys] = placeOf(stage, config, declared, startIn);
    const forbidden = server.offBy?.scope === 'managed' && { enabled: false };
    const entry = { ...stage.replay(server.name), ...pick(declared.entry, ['enabled']), ...forbidden };
    put(file, [...keys, server.name], isStub(declared) ? STUB : entry);
  }
  if (config.trusted) put(stage.placeOf(config.locations.trustStore), ['folders', project, 'trusted'], true);

  const id = inventory.model.id ?? modelOf(config).configured ?? '';
  const variant = variantOf(config, id);
  if (variant !== 'xai') put(user, ['model', 'own'], mockModel(id, variant));
  const model = variant === 'xai' ? id : 'own';
  put(user, ['models', 'default'], model);

  const written = (value: unknown, file: string): unknown =>
    file.endsWith('.toml') && isObject(value) ? stringify(value) : value;
  return {
    files: { ...mirrored(stage), ...(mapValues(values, written) as Copy['files']) },
    variables: {
      ...(pick(site.environment.variables, VARIABLES) as Copy['variables']),
      ...movedFolders(stage, 'GROK_HOME'),
    },
    calls: searchesFor(inventory.tools.filter(({ server }) => server !== null)),
    unseen: [
      'Connectors, models and settings that Grok fetches for a signed-in account, and what an agent file changes.',
      "send_feedback names the session's folder, and spawn_subagent your own models. Both are counted with typical names, and may differ by some tokens.",
    ],
  };
}
