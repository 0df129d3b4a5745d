import path from 'node:path';
import { entriesOf, isString, itemsOf, type JsonObject, stringMapOf, stringsOf, valueAt } from '../../base/json.ts';
import type { Site } from '../kit/client.ts';
import { merged, setting } from '../kit/config/layers.ts';
import { mirrored } from '../kit/items/mirror.ts';
import { isBefore } from '../kit/rules/names.ts';
import { pick } from '../kit/verify/pick.ts';
import type { Copy, Stage } from '../kit/verify-adapter.ts';
import { autoModeOf } from './auto-mode.ts';
import { type Config, configuredVariables, envOf, readConfig } from './config.ts';
import { FEATURES, featuresOf } from './features.ts';
import { AGENTS_PLUGIN } from './items/instruction-files.ts';
import { memoryFolderOf } from './items/memory.ts';
import { type MainAgent, mainAgentOf } from './main-agent.ts';
import { TASK_LIST_VARIABLE } from './measured.ts';
import { PROVIDERS } from './models.ts';
import { FIRST_RECENT } from './price.ts';
import { isSound } from './rules.ts';
import { describes } from './server-switches.ts';
import { isOfPlugin } from './servers.ts';
import { entryOf, pluginFiles } from './verify-plugins.ts';

const APPROVALS = ['enableAllProjectMcpServers', 'enabledMcpjsonServers', 'disabledMcpjsonServers'];
/** They switch or size items, and are the same in whichever file they stand. */
const OF_ITEMS = [
  'skillOverrides',
  'skillListingBudgetFraction',
  'skillListingMaxDescChars',
  'autoMemoryEnabled',
  'outputStyle',
];
const VARIABLES = [
  'CLAUDE_CODE_DISABLE_AUTO_MEMORY',
  'CLAUDE_CODE_DISABLE_CLAUDE_MDS',
  'SLASH_COMMAND_TOOL_CHAR_BUDGET',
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
  const inCopy = (pattern: string): string =>
    path.isAbsolute(pattern) ? stage.placeOf(pattern).replaceAll(path.sep, '/') : pattern;
  const denies = stringsOf(all('permissions', 'deny')).filter(isSound);
  return {
    ...Object.assign(
      {},
      ...layers.map((layer) => pick(layer, APPROVALS)),
      layers.map((layer) => pick(layer, OF_ITEMS)).reduce(merged, {}),
    ),
    claudeMdExcludes: stringsOf(all('claudeMdExcludes')).map(inCopy),
    ...(has('disabledMcpjsonServers') && { disabledMcpjsonServers: all('disabledMcpjsonServers') }),
    permissions: { deny: denies.map((rule) => rule.replace(/(?<=^Read\(\/)\/.*(?=\)$)/, inCopy)) },
    ...(has(allowed) && { [allowed]: allowList(all(allowed), stage) }),
    ...(has(denied) && { [denied]: policyOf(all(denied), stage) }),
  };
}

/** JSON is YAML too. */
const agentCopy = ({ tools, disallowed }: MainAgent): string =>
  `---\n${JSON.stringify({ name: 'main', description: 'Main', tools, disallowedTools: disallowed })}\n---\nAnswer.\n`;

/** All that words the built-ins, and that lets a session start without a question. */
function userSettingsOf(config: Config, stage: Stage): JsonObject {
  const { client, model } = stage.inventory;
  const own = settingsOf(config, 'user', stage);
  const memory = memoryFolderOf(config);
  const options = setting(config.settings, 'pluginConfigs', AGENTS_PLUGIN, 'options');
  const isAuto = autoModeOf(config, client.version, model.id ?? '') === 'on';
  return {
    ...own,
    permissions: { ...pick(own.permissions, ['deny']), defaultMode: isAuto ? 'auto' : 'default' },
    skipAutoPermissionPrompt: true,
    // Its usual place is named after the project's path, which is another in the copy.
    autoMemoryDirectory: memory && stage.placeOf(memory),
    pluginConfigs: { [AGENTS_PLUGIN]: { options: pick(options, ['instructionFiles']) } },
  };
}

export function copy(stage: Stage): Copy {
  const { site, setup, inventory, home, project, startIn, placeOf } = stage;
  const config = readConfig(site);
  const folder = placeOf(path.dirname(config.locations.userSettings));
  const isMoved = Boolean(site.environment.variables.CLAUDE_CONFIG_DIR);
  const serversIn = (scope: string): JsonObject =>
    Object.fromEntries(
      setup.servers
        .filter((server) => server.source.scope === scope && !isOfPlugin(server))
        .map((server) => [server.name, entryOf(server, stage)]),
    );
  const own = pick(config.projectState, [...APPROVALS, 'disabledMcpServers', 'hasTrustDialogAccepted']);
  const imports = pick(config.projectState, ['hasClaudeMdExternalIncludesApproved']);
  const agent = mainAgentOf(config);
  const variables = { ...site.environment.variables, ...configuredVariables(config) };
  const features = [...featuresOf(config, variables).keys()].map((name) => FEATURES[name]?.variables);
  const { files, enabledPlugins } = pluginFiles(stage, config, path.join(folder, 'plugins'));
  return {
    files: {
      ...mirrored(stage, (file, { source }) => (source?.scope === 'plugin' ? undefined : placeOf(file))),
      ...files,
      [path.join(isMoved ? folder : home, '.claude.json')]: {
        ...pick(config.state, ['skillUsage']),
        mcpServers: { ...serversIn('user'), ...serversIn('plugin') },
        projects: {
          [project.replaceAll(path.sep, '/')]: {
            ...own,
            ...imports,
            // A terminal would stop to ask about them.
            hasClaudeMdExternalIncludesWarningShown: true,
            mcpServers: serversIn('local'),
          },
        },
      },
      [path.join(folder, 'settings.json')]: {
        ...userSettingsOf(config, stage),
        enabledPlugins: {
          ...enabledPlugins,
          [AGENTS_PLUGIN]: setting(config.settings, 'enabledPlugins', AGENTS_PLUGIN),
        },
        ...(agent && { agent: 'main' }),
      },
      ...(agent && { [path.join(folder, 'agents', 'main.md')]: agentCopy(agent) }),
      [path.join(startIn, '.mcp.json')]: { mcpServers: serversIn('project') },
      [path.join(startIn, '.claude', 'settings.json')]: settingsOf(config, 'project', stage),
      [path.join(startIn, '.claude', 'settings.local.json')]: {
        ...settingsOf(config, 'local', stage),
        // Tare takes a server that waits for approval as on, and a terminal would stop to ask.
        ...(site.session === 'interactive' && { enableAllProjectMcpServers: true }),
      },
    },
    variables: {
      ...(isMoved && { CLAUDE_CONFIG_DIR: folder }),
      // Older releases take the mock's address for a gateway, behind which they leave tool search off.
      ...(inventory.loading === 'names' &&
        isBefore(inventory.client.version, FIRST_RECENT) && { ENABLE_TOOL_SEARCH: 'true' }),
      ...stringMapOf(pick(variables, VARIABLES)),
      ...Object.assign({}, ...features),
    },
    model: inventory.model.id ?? undefined,
    otherPrompt: agent !== undefined,
    unseen: ['Connectors and settings that come with a claude.ai account, since the run is not signed in.'],
  };
}
