import path from 'node:path';
import { entriesOf, isString, itemsOf, type JsonObject, stringMapOf, stringsOf, valueAt } from '../../base/json.ts';
import type { ServerEntry, Site } from '../kit/client.ts';
import { isBefore } from '../kit/rules/names.ts';
import { pick } from '../kit/verify/pick.ts';
import type { Copy, Stage } from '../kit/verify-adapter.ts';
import { autoModeOf } from './auto-mode.ts';
import { type Config, configuredVariables, envOf, readConfig } from './config.ts';
import { FEATURES, featuresOf, hidesWorkflowSkill, WORKFLOW_SKILL } from './features.ts';
import { type MainAgent, mainAgentOf } from './main-agent.ts';
import { TASK_LIST_VARIABLE } from './measured.ts';
import { PROVIDERS } from './models.ts';
import { FIRST_RECENT } from './price.ts';
import { isSound } from './rules.ts';
import { describes } from './server-switches.ts';
import { isOfPlugin } from './servers.ts';

const APPROVALS = ['enableAllProjectMcpServers', 'enabledMcpjsonServers', 'disabledMcpjsonServers'];
const VARIABLES = [
  'ENABLE_TOOL_SEARCH',
  'CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS',
  'CLAUDE_CODE_MAX_MCP_DESCRIPTION_LENGTH',
  'CLAUDE_CODE_DISABLE_1M_CONTEXT',
  'CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP',
  TASK_LIST_VARIABLE,
  ...Object.values(PROVIDERS),
];

/** Managed keys that start a program, or bring in code that can. */
const STARTS_SOMETHING = /^(?:hooks|enabledPlugins|managedMcpServers|aws\w+|gcp\w+|\w+Helpers?)$/;
/** Managed variables that would lead the request past the mock model. */
const REROUTES =
  /^(?:ANTHROPIC_\w*(?:URL|KEY|TOKEN|HEADERS)|CLAUDE_CODE_(?:USE_|OAUTH)\w+|CLAUDE_CONFIG_DIR|\w+_PROXY)$/i;

const isSet = (value: unknown): boolean =>
  typeof value === 'object' ? Object.values(value ?? {}).some(Boolean) : Boolean(value);

export function refusal(site: Site): string | undefined {
  const { settings, locations } = readConfig(site);
  if (site.files.json(locations.managedServers).exists)
    return `${locations.managedServers} decides which servers Claude Code starts, whatever a copy says.`;
  for (const { file, value } of settings.filter(({ scope }) => scope === 'managed')) {
    const [starter] = entriesOf(value).find(([key, item]) => STARTS_SOMETHING.test(key) && isSet(item)) ?? [];
    if (starter) return `${file} sets "${starter}", which Claude Code would run whatever a copy says.`;
    const variable = Object.keys(envOf(value)).find((name) => REROUTES.test(name));
    if (variable) return `${file} sets ${variable}, which could send the request to a real model.`;
  }
  return undefined;
}

/** A policy may know a server by its command or its URL, and has to know the replay in its place. */
function policyOf(items: unknown[], { setup, replay }: Stage): unknown[] {
  return items.flatMap((item) => {
    if (isString(valueAt(item, 'serverName'))) return [pick(item, ['serverName'])];
    return setup.servers
      .filter(({ name, launch }) => describes(item, name, launch))
      .map(({ name }) => ({ serverCommand: [replay(name).command, ...replay(name).args] }));
  });
}

/** Names count for a server only while no command is listed, and a replay is a command even for a remote server. */
function allowList(items: unknown[], stage: Stage): unknown[] {
  if (items.every((item) => isString(valueAt(item, 'serverName')))) return policyOf(items, stage);
  const allowed = stage.setup.servers.filter(({ offBy }) => !offBy?.text.startsWith('allowedMcpServers'));
  return allowed.map(({ name }) => ({ serverCommand: [stage.replay(name).command, ...stage.replay(name).args] }));
}

/** The layers of one scope as one file. Lists add up, as they do between files. */
function settingsOf(config: Config, scope: string, stage: Stage): JsonObject {
  const layers = config.settings.filter((layer) => layer.scope === scope).map(({ value }) => value);
  const all = (...keys: string[]): unknown[] => layers.flatMap((layer) => itemsOf(valueAt(layer, ...keys)));
  const has = (key: string): boolean => layers.some((layer) => Array.isArray(valueAt(layer, key)));
  const [allowed, denied] = ['allowedMcpServers', 'deniedMcpServers'];
  return {
    ...Object.assign({}, ...layers.map((layer) => pick(layer, APPROVALS))),
    ...(has('disabledMcpjsonServers') && { disabledMcpjsonServers: all('disabledMcpjsonServers') }),
    permissions: { deny: stringsOf(all('permissions', 'deny')).filter(isSound) },
    ...(has(allowed) && { [allowed]: allowList(all(allowed), stage) }),
    ...(has(denied) && { [denied]: policyOf(all(denied), stage) }),
  };
}

function entryOf(server: ServerEntry, { replay }: Stage): JsonObject {
  return { ...replay(server.name), ...pick(server, ['alwaysLoad']) };
}

const pluginOf = ({ name }: ServerEntry): string => name.split(':')[1] ?? '';

/** Plugins that hold nothing but their servers' replays, so that those keep their names. */
function pluginFiles(stage: Stage): { files: Copy['files']; enabledPlugins: JsonObject } {
  const servers = stage.setup.servers.filter(isOfPlugin);
  const folder = path.join(stage.home, '.claude', 'plugins');
  const market = path.join(folder, 'marketplaces', 'replays');
  const plugins = [...new Set(servers.map(pluginOf))].map((name, index) => ({
    name,
    id: `${name}@replays`,
    source: `./${index}`,
    root: path.join(market, String(index)),
  }));
  const manifests = plugins.map(({ name, root }) => {
    const own = servers.filter((server) => pluginOf(server) === name);
    const entries = own.map((server) => [server.name.slice(`plugin:${name}:`.length), entryOf(server, stage)]);
    return [path.join(root, '.claude-plugin', 'plugin.json'), { name, mcpServers: Object.fromEntries(entries) }];
  });
  const installs = plugins.map(({ id, root }) => [id, [{ scope: 'user', installPath: root, version: '1.0.0' }]]);
  const files = {
    ...Object.fromEntries(manifests),
    [path.join(folder, 'installed_plugins.json')]: { version: 2, plugins: Object.fromEntries(installs) },
    [path.join(folder, 'known_marketplaces.json')]: {
      replays: {
        source: { source: 'directory', path: market },
        installLocation: market,
        lastUpdated: new Date().toISOString(),
      },
    },
    [path.join(market, '.claude-plugin', 'marketplace.json')]: {
      name: 'replays',
      owner: { name: 'Tare' },
      plugins: plugins.map(({ name, source }) => ({ name, source })),
    },
  };
  return {
    files: plugins.length > 0 ? files : {},
    enabledPlugins: Object.fromEntries(plugins.map(({ id }) => [id, true])),
  };
}

/** JSON is YAML too. */
const agentCopy = ({ tools, disallowed }: MainAgent): string =>
  `---\n${JSON.stringify({ name: 'main', description: 'Main', tools, disallowedTools: disallowed })}\n---\nAnswer.\n`;

/** All that words the built-ins, and that lets a session start without a question. */
function userSettingsOf(config: Config, stage: Stage): JsonObject {
  const { client, model } = stage.inventory;
  const own = settingsOf(config, 'user', stage);
  const isAuto = autoModeOf(config, client.version, model.id ?? '') === 'on';
  return {
    ...own,
    permissions: { ...pick(own.permissions, ['deny']), defaultMode: isAuto ? 'auto' : 'default' },
    skipAutoPermissionPrompt: true,
    ...(hidesWorkflowSkill(config) && { skillOverrides: { [WORKFLOW_SKILL]: 'off' } }),
  };
}

export function copy(stage: Stage): Copy {
  const { site, setup, inventory, home, project } = stage;
  const config = readConfig(site);
  const serversIn = (scope: string): JsonObject =>
    Object.fromEntries(
      setup.servers
        .filter((server) => server.source.scope === scope && !isOfPlugin(server))
        .map((server) => [server.name, entryOf(server, stage)]),
    );
  const own = pick(config.projectState, [...APPROVALS, 'disabledMcpServers', 'hasTrustDialogAccepted']);
  const agent = mainAgentOf(config);
  const variables = { ...site.environment.variables, ...configuredVariables(config) };
  const features = [...featuresOf(config, variables).keys()].map((name) => FEATURES[name]?.variables);
  const { files, enabledPlugins } = pluginFiles(stage);
  return {
    files: {
      ...files,
      [path.join(home, '.claude.json')]: {
        mcpServers: { ...serversIn('user'), ...serversIn('plugin') },
        projects: { [project.replaceAll(path.sep, '/')]: { ...own, mcpServers: serversIn('local') } },
      },
      [path.join(home, '.claude', 'settings.json')]: {
        ...userSettingsOf(config, stage),
        enabledPlugins,
        ...(agent && { agent: 'main' }),
      },
      ...(agent && { [path.join(home, '.claude', 'agents', 'main.md')]: agentCopy(agent) }),
      [path.join(project, '.mcp.json')]: { mcpServers: serversIn('project') },
      [path.join(project, '.claude', 'settings.json')]: settingsOf(config, 'project', stage),
      [path.join(project, '.claude', 'settings.local.json')]: {
        ...settingsOf(config, 'local', stage),
        // Tare takes a server that waits for approval as on, and a terminal would stop to ask.
        ...(site.session === 'interactive' && { enableAllProjectMcpServers: true }),
      },
    },
    variables: {
      // Older releases take the mock's address for a gateway, behind which they leave tool search off.
      ...(inventory.loading === 'names' &&
        isBefore(inventory.client.version, FIRST_RECENT) && { ENABLE_TOOL_SEARCH: 'true' }),
      ...stringMapOf(pick(variables, VARIABLES)),
      ...Object.assign({}, ...features),
    },
    model: inventory.model.id ?? undefined,
    unseen: [
      'Connectors and settings that come with a claude.ai account, since the run is not signed in.',
      'The skills and agents of your own files.',
    ],
  };
}
