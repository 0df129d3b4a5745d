import { createHash } from 'node:crypto';
import path from 'node:path';
import { stringify } from 'smol-toml';
import type { Scope, Source } from '../../../shared/inventory/inventory.ts';
import { isObject, itemsOf, type JsonObject, valueAt } from '../../base/json.ts';
import type { Site } from '../kit/client.ts';
import { type Layer, merged } from '../kit/config/layers.ts';
import { mirrored, movedFolders } from '../kit/items/mirror.ts';
import { configWith, variationsIn } from '../kit/pricing/effects.ts';
import { mapValues, pick } from '../kit/verify/pick.ts';
import type { Copy, Stage } from '../kit/verify-adapter.ts';
import { type Config, readConfig } from './config.ts';
import { ENABLEMENT } from './extensions.ts';
import { BROWSER } from './items/subagents.ts';
import { holdsIn, readPolicyFiles } from './policies.ts';
import { Rules } from './rules.ts';
import { enablementPath } from './server-switches.ts';
import { type GeminiServer, readServers } from './servers.ts';
import { VARIATIONS } from './settings.ts';

/** Managed keys that start a program, reach another host, or rule out the way in which the run is made. */
const IN_THE_WAY = [
  'hooks',
  'mcpServers',
  'mcp.serverCommand',
  'tools.discoveryCommand',
  'tools.sandbox',
  'telemetry.enabled',
  'security.auth',
  'security.disableYoloMode',
];

const OFFLINE = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  advanced: { ignoreLocalEnv: true },
};

const isSet = (value: unknown): boolean =>
  typeof value === 'object' ? Object.values(value ?? {}).some(isSet) : !!value;

export function refusal(site: Site): string | undefined {
  for (const { file, value } of readConfig(site).layers.filter(({ scope }) => scope === 'managed')) {
    const key = IN_THE_WAY.find((name) => isSet(valueAt(value, ...name.split('.'))));
    if (key) return `${file} sets "${key}", which Gemini CLI would follow whatever a copy says.`;
  }
  return undefined;
}

function entriesIn({ value }: Layer, servers: readonly GeminiServer[], { replay }: Stage): JsonObject {
  return Object.fromEntries(
    servers.flatMap(({ name }) => {
      const entry = valueAt(value, 'mcpServers', name);
      return isObject(entry)
        ? [[name, { ...replay(name), ...pick(entry, ['includeTools', 'excludeTools', 'trust']) }]]
        : [];
    }),
  );
}

function settingsOf({ layers }: Config, scope: Scope, servers: readonly GeminiServer[], stage: Stage): JsonObject {
  const layer = layers.find((one) => one.scope === scope);
  const picked = (key: string, keys: string[]): JsonObject => pick(valueAt(layer?.value, key), keys);
  return {
    mcpServers: layer ? entriesIn(layer, servers, stage) : {},
    mcp: picked('mcp', ['allowed', 'excluded']),
    tools: picked('tools', ['exclude', 'core', 'allowed', 'confirmationRequired', 'useRipgrep']),
    context: picked('context', ['fileName', 'importFormat', 'memoryBoundaryMarkers', 'includeDirectoryTree']),
    skills: picked('skills', ['enabled', 'disabled']),
    experimental: picked('experimental', ['enableAgents']),
    // The browser's agent would start a server.
    agents: {
      overrides: mapValues(valueAt(layer?.value, 'agents', 'overrides'), (agent, name) =>
        name === BROWSER ? undefined : pick(agent, ['enabled']),
      ),
    },
  };
}

/** The rules of these policy files that hold in the user's sessions, freed of the conditions that the run does not meet. */
function policyFile({ site }: Config, policies: Source[], mode: string): string {
  const keys = [
    'toolName',
    'mcpName',
    'decision',
    'priority',
    'toolAnnotations',
    'argsPattern',
    'commandPrefix',
    'commandRegex',
  ];
  const rule = [...new Set(policies.map(({ file }) => file))]
    .flatMap((file) => itemsOf(valueAt(site.files.json(file).value, 'rule')))
    .filter((written) => holdsIn(written, mode))
    .map((written) => pick(written, keys));
  return stringify({ rule });
}

/** A project's subagent loads only with the digest of its file on record, and a terminal asks about any other. */
function itemFiles(stage: Stage, { site, locations }: Config, own: string): Copy['files'] {
  const { inventory, startIn, placeOf } = stage;
  const markdown = mirrored(stage, (file, { kind, reduced }) =>
    kind === 'subagent' && reduced ? undefined : placeOf(file),
  );
  const digests = inventory.items.flatMap(({ kind, name, source }) => {
    const text = kind === 'subagent' && source && markdown[placeOf(source.file)];
    return text ? [[name, createHash('sha256').update(text).digest('hex')]] : [];
  });
  const projects = site.files.json(site.paths.join(locations.home, '.gemini', 'projects.json')).value;
  return {
    ...markdown,
    [path.join(own, 'acknowledgments', 'agents.json')]: { [startIn]: Object.fromEntries(digests) },
    // The project's memory lies under its short name.
    [path.join(own, 'projects.json')]: { projects: { [startIn]: valueAt(projects, 'projects', site.project) } },
  };
}

export function copy(stage: Stage): Copy {
  const { site, inventory, startIn: project, placeOf } = stage;
  const config = readConfig(site);
  const servers = readServers(config);
  const { policyMode } = new Rules(config, servers);
  const policies = readPolicyFiles(config, policyMode);
  const policiesOf = (belongs: (policy: Source) => boolean): string =>
    policyFile(config, policies.filter(belongs), policyMode);
  const own = placeOf(path.join(config.locations.home, '.gemini'));
  const installed = path.join(own, 'extensions');
  const extensions = config.installed.flatMap((extension, index) => {
    const manifest = {
      version: '1.0.0',
      mcpServers: entriesIn(extension, servers, stage),
      ...pick(extension.value, ['name', 'excludeTools', 'contextFileName']),
    };
    // One that is linked from elsewhere goes without its Markdown.
    const place = placeOf(extension.root);
    const root = path.dirname(place) === installed ? place : path.join(installed, `linked-${index}`);
    return [
      [path.join(root, 'gemini-extension.json'), manifest],
      [path.join(root, 'policies', 'copy.toml'), policiesOf(({ file }) => path.dirname(file) === extension.policies)],
    ];
  });
  // The run needs a trusted folder, so what a lack of trust stops is stopped here.
  const stopped = servers.filter(({ blockers }) => blockers.disabled || config.distrust);
  const disabled = stopped.map(({ name }) => [enablementPath(name)[0], { enabled: false }]);
  const varied = configWith(variationsIn(config.layers, VARIATIONS), VARIATIONS);
  const idle = config.installed.filter(({ offBy }) => offBy).map(({ name }) => [name, { overrides: ['!/*'] }]);
  const user = [settingsOf(config, 'user', servers, stage), varied, OFFLINE];
  return {
    files: {
      ...itemFiles(stage, config, own),
      ...Object.fromEntries(extensions),
      [path.join(installed, ENABLEMENT)]: Object.fromEntries(idle),
      [path.join(own, 'settings.json')]: user.reduce((all, part) => merged(all, part) as JsonObject),
      [path.join(own, 'trustedFolders.json')]: { [project]: 'TRUST_FOLDER' },
      [path.join(own, 'mcp-server-enablement.json')]: Object.fromEntries(disabled),
      [path.join(own, 'policies', 'copy.toml')]: policiesOf(({ scope }) => scope === 'user'),
      [path.join(project, '.gemini', 'settings.json')]: settingsOf(config, 'project', servers, stage),
    },
    variables: movedFolders(stage, 'GEMINI_CLI_HOME'),
    model: inventory.model.id ?? undefined,
    unseen: ['Servers and limits that an administrator sets through a Google account, since the run is not signed in.'],
  };
}
