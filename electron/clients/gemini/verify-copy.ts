import path from 'node:path';
import { stringify } from 'smol-toml';
import type { Scope, Source } from '../../../shared/inventory/inventory.ts';
import { isObject, itemsOf, type JsonObject, valueAt } from '../../base/json.ts';
import type { Site } from '../kit/client.ts';
import { type Layer, merged } from '../kit/config/layers.ts';
import { configWith, variationsIn } from '../kit/pricing/effects.ts';
import { pick } from '../kit/verify/pick.ts';
import type { Copy, Stage } from '../kit/verify-adapter.ts';
import { type Config, readConfig } from './config.ts';
import { shippedNames } from './items/shipped.ts';
import { Skills } from './items/skills.ts';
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

export function copy(stage: Stage): Copy {
  const { site, inventory, home, startIn: project } = stage;
  const config = readConfig(site);
  const servers = readServers(config);
  const { policyMode } = new Rules(config, servers);
  const policies = readPolicyFiles(config, policyMode);
  const policiesOf = (belongs: (policy: Source) => boolean): string =>
    policyFile(config, policies.filter(belongs), policyMode);
  const own = path.join(home, '.gemini');
  const extensions = config.extensions.flatMap((extension, index) => {
    const name = `replays-${index}`;
    const manifest = {
      name,
      version: '1.0.0',
      mcpServers: entriesIn(extension, servers, stage),
      ...pick(extension.value, ['excludeTools']),
    };
    const root = path.join(own, 'extensions', name);
    return [
      [path.join(root, 'gemini-extension.json'), manifest],
      [path.join(root, 'policies', 'copy.toml'), policiesOf(({ file }) => path.dirname(file) === extension.policies)],
    ];
  });
  // The run needs a trusted folder, so what a lack of trust stops is stopped here.
  const stopped = servers.filter(({ blockers }) => blockers.disabled || config.distrust);
  const disabled = stopped.map(({ name }) => [enablementPath(name)[0], { enabled: false }]);
  const varied = configWith(variationsIn(config.layers, VARIATIONS), VARIATIONS);
  // `activate_skill` names every skill, so each has a stand-in.
  const skills = new Skills(config, () => true).sent();
  const standIns = skills.map((name, index) => [
    path.join(own, 'skills', String(index), 'SKILL.md'),
    `---\nname: ${JSON.stringify(name)}\ndescription: A stand-in.\n---\n`,
  ]);
  const unsent = { skills: { disabled: shippedNames('skill').filter((name) => !skills.includes(name)) } };
  const user = [settingsOf(config, 'user', servers, stage), varied, unsent, OFFLINE];
  return {
    files: {
      ...Object.fromEntries([...extensions, ...standIns]),
      [path.join(own, 'settings.json')]: user.reduce((all, part) => merged(all, part) as JsonObject),
      [path.join(own, 'trustedFolders.json')]: { [project]: 'TRUST_FOLDER' },
      [path.join(own, 'mcp-server-enablement.json')]: Object.fromEntries(disabled),
      [path.join(own, 'policies', 'copy.toml')]: policiesOf(({ scope }) => scope === 'user'),
      [path.join(project, '.gemini', 'settings.json')]: settingsOf(config, 'project', servers, stage),
    },
    model: inventory.model.id ?? undefined,
    unseen: [
      'Servers and limits that an administrator sets through a Google account, since the run is not signed in.',
      'The skills and agents of your own files.',
    ],
  };
}
