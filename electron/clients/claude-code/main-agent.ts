import type { Source } from '../../../shared/inventory/inventory.ts';
import { entriesOf, isString, itemsOf, type JsonObject, stringsOf, valueAt } from '../../base/json.ts';
import { checkoutOf, filesUnder, foldersUp } from '../kit/config/folders.ts';
import { settingsOf } from '../kit/config/front-matter.ts';
import { decidingLayer, type Layer } from '../kit/config/layers.ts';
import { counts } from '../kit/config/scopes.ts';
import { EDITING } from './builtins.ts';
// The `agent` setting makes an agent's file the main session, with its tools, servers and model.
import { type Config, hasTrust, isTrusted } from './config.ts';
import { localSettingsIn } from './locations.ts';
import { enabledPlugins } from './plugins.ts';

export interface MainAgent {
  /** An agent's file is read and never written. */
  source: Source;
  ofProject: boolean;
  /** Undefined gives it every tool. */
  tools: string[] | undefined;
  disallowed: string[];
  /** Those that it defines itself. They take the place of others of the same name. */
  servers: [string, unknown][];
  model: string | undefined;
}

interface Holder {
  folder: string;
  scope: Source['scope'];
  /** What its agents' names start with. */
  prefix?: string;
}

/** Highest priority first. */
function holdersOf(config: Config): Holder[] {
  const { site, locations } = config;
  const { dirname, join } = site.paths;
  const user = dirname(locations.userSettings);
  const checkout = checkoutOf(site);
  // A worktree with no agents of its own has those of its main checkout.
  const borrows = checkout?.linked && !site.files.exists(join(checkout.root, '.claude', 'agents'));
  const nearby = [...foldersUp(site, checkout?.root), ...(borrows ? [checkout.main] : [])].map((folder) =>
    join(folder, '.claude'),
  );
  return [
    { folder: join(dirname(locations.managedServers), '.claude'), scope: 'managed' },
    ...nearby.filter((folder) => folder !== user).map((folder): Holder => ({ folder, scope: 'project' })),
    { folder: user, scope: 'user' },
    ...enabledPlugins({ ...config, problems: [] }).map(
      ({ root, name }): Holder => ({ folder: root, scope: 'plugin', prefix: `${name}:` }),
    ),
  ];
}

/** From a list or from one text, without the arguments that a name may have after it. */
const namesIn = (value: unknown): string[] =>
  stringsOf([value].flat())
    .join()
    .replace(/\([^)]*\)/g, '')
    .match(/[^\s,]+/g) ?? [];

function agentIn(config: Config, file: string, settings: JsonObject, scope: Holder['scope']): MainAgent {
  const tools = namesIn(settings.tools);
  const hasServers = scope !== 'plugin' && (scope !== 'project' || isTrusted(config));
  return {
    source: { file, scope: 'plugin' },
    ofProject: scope === 'project',
    tools: settings.tools === undefined || tools.includes('*') ? undefined : tools,
    disallowed: namesIn(settings.disallowedTools),
    servers: hasServers ? itemsOf(settings.mcpServers).flatMap(entriesOf) : [],
    model: isString(settings.model) && settings.model !== 'inherit' ? settings.model : undefined,
  };
}

/** Trust in a worktree alone does not let its main checkout's local settings choose the agent. */
function choosingLayers(config: Config): Layer[] {
  const { site, settings, state, locations } = config;
  const checkout = checkoutOf(site);
  const onlyHere =
    checkout?.linked && !hasTrust(config) && valueAt(state, 'projects', checkout.root, 'hasTrustDialogAccepted');
  return onlyHere ? settings.filter(({ file }) => file !== localSettingsIn(site, locations.projectKey)) : settings;
}

/** Undefined where the usual agent starts, as it does when the name is unknown. */
export function mainAgentOf(config: Config): MainAgent | undefined {
  const { site } = config;
  const layer = decidingLayer(choosingLayers(config), 'agent');
  const name = valueAt(layer?.value, 'agent');
  if (!layer) return undefined;
  for (const { folder, scope, prefix = '' } of holdersOf(config).filter(({ scope }) => counts(site, scope))) {
    for (const file of filesUnder(site, site.paths.join(folder, 'agents'), ['.md'])) {
      const settings = settingsOf(site.files.text(file));
      if ([settings.name, prefix + settings.name].includes(name) && settings.description)
        return agentIn(config, file, settings, scope);
    }
  }
  const readOnly = { disallowedTools: ['Agent', ...EDITING] };
  return name === 'Explore' || name === 'Plan' ? agentIn(config, layer.file, readOnly, 'plugin') : undefined;
}
