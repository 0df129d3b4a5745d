import path from 'node:path';
import { entriesOf, isObject, isString, type JsonObject, stringMapOf, valueAt } from '../../base/json.ts';
import type { Site } from '../kit/client.ts';
import { type Layer, merged } from '../kit/config/layers.ts';
import { mapValues, pick } from '../kit/verify/pick.ts';
import type { Copy, Stage } from '../kit/verify-adapter.ts';
import { type Config, expansionIn, folderOf, readConfig, SEED, VARIABLE } from './config.ts';
import { launcherOf } from './items/subagents.ts';
import { majorOf } from './locations.ts';
import { bringsWebSearch, splitModel, wireFormatOf } from './models.ts';
import { ownPluginItems } from './own-plugins.ts';
import { policiesIn } from './policies.ts';
import { Rules } from './rules.ts';
import { type OpenCodeServer, readServers } from './servers.ts';
import { TOOL_VARIABLES } from './settings.ts';
import { SEARCH_ALL } from './verify-request.ts';

const RULES = ['tools', 'permission', 'permissions'];
/** What decides whether an agent can be the main one, and how it is listed as a subagent. */
const STANDING = ['mode', 'hidden', 'disable', 'disabled', 'description'];
const SWITCHES = ['enabled', 'disabled', 'codemode'];
/** Managed keys that bring in code, or would lead the request past the mock model. */
const OVERRULING = ['plugin', 'plugins', 'provider', 'providers', 'model', 'enabled_providers'];

const configOf = (site: Site, version: string): Config => readConfig(site, majorOf(version));

export function refusal(site: Site, version: string): string | undefined {
  const config = configOf(site, version);
  const agent = config.agent.name;
  for (const { file, value } of config.layers.filter(({ scope }) => scope === 'managed')) {
    const models = ['agent', 'agents'].filter((key) => valueAt(value, key, agent, 'model'));
    const [key] = [...Object.keys(pick(value, OVERRULING)), ...models];
    if (key) return `${file} sets "${key}", which could run code or reach a real model whatever a copy says.`;
  }
  return undefined;
}

/** A layer's entries, in the shape that it has them in. */
function serversIn({ file }: Layer, servers: OpenCodeServer[], { replay }: Stage): JsonObject {
  const declared = servers.flatMap((server) => server.declared).filter((one) => one.file === file);
  const entries = (depth: number): [string, JsonObject][] =>
    declared
      .filter((one) => one.path.length === depth)
      .map(({ name, entry, whole }) => {
        const { command, args, env } = replay(name);
        const start = whole && { type: 'local', command: [command, ...args], environment: env };
        return [name, { ...start, ...pick(entry, SWITCHES) }];
      });
  const native = entries(3);
  return { ...Object.fromEntries(entries(2)), ...(native.length > 0 && { servers: Object.fromEntries(native) }) };
}

function rulesIn(config: Config, layer: Layer): JsonObject {
  const agent = config.agent.name;
  const agents = mapValues(pick(layer.value, ['agent', 'agents', 'mode']), (blocks) =>
    Object.fromEntries(
      entriesOf(blocks).map(([name, block]) => [name, pick(block, [...(name === agent ? RULES : []), ...STANDING])]),
    ),
  );
  const rules = {
    ...pick(layer.value, RULES),
    ...(valueAt(layer.value, 'websearch') === false && { websearch: false }),
    default_agent: agent,
    // A policy on calls changes no request, and could refuse the look-up.
    policies: policiesIn(layer).flatMap(({ action, item }) => (action === 'mcp.use' ? [item] : [])),
    plugins: ownPluginItems(layer),
    ...agents,
  };
  // The client has none of the user's variables and files, so what a rule takes from them is filled in here.
  const expansion = expansionIn(config.site, () => folderOf(config.site, layer));
  // In Markdown they are only words, and must not become variables in the copy.
  const text = (written: string): string =>
    layer.scope === 'plugin' ? written.replace(VARIABLE, '($1:$2)') : expansion.text(written);
  const expanded = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(expanded);
    // Asking changes nothing in a request, and nobody is there to answer.
    if (isString(value)) return text(value).replace(/^ask$/, 'allow');
    return isObject(value) ? mapValues(value, expanded) : value;
  };
  return mapValues(rules, expanded);
}

/** Each layer gets a folder inside the one before, and a hundred agents' files would make too long a path. */
function joinedAgentFiles(layers: Layer[], layer: Layer): Layer[] {
  const last = layers.at(-1);
  const namesIn = ({ value }: Layer): string[] =>
    entriesOf(value).flatMap(([, blocks]) => entriesOf(blocks).map(([name]) => name));
  const joins =
    last?.scope === 'plugin' &&
    layer.scope === 'plugin' &&
    !namesIn(layer).some((name) => namesIn(last).includes(name));
  return joins ? [...layers.slice(0, -1), { ...last, value: merged(last.value, layer.value) }] : [...layers, layer];
}

export function copy(stage: Stage): Copy {
  const { site, inventory, project } = stage;
  const config = configOf(site, inventory.client.version);
  const servers = readServers(config, new Rules(config));
  const layers = config.layers.filter(({ scope }) => scope !== 'managed').reduce(joinedAgentFiles, []);
  // OpenCode reads a config in each folder on the way down to where it starts, so nested folders keep any order.
  const folders = layers.map((_layer, index) => path.join(project, ...Array<string>(index).fill('in')));
  const files = layers.map((layer, index) => [
    path.join(folders[index] ?? project, 'opencode.json'),
    { ...SEED, ...rulesIn(config, layer), mcp: serversIn(layer, servers, stage) },
  ]);
  const { provider, id } = splitModel(inventory.model.id);
  return {
    files: Object.fromEntries(files),
    startIn: folders.at(-1),
    variables: {
      ...(bringsWebSearch(provider) && { OPENCODE_ENABLE_EXA: '1' }),
      ...stringMapOf(pick(site.environment.variables, TOOL_VARIABLES)),
    },
    calls: inventory.loading === 'catalog' ? [SEARCH_ALL] : [],
    // Its size follows this project's subagents, and what is learnt holds for every project.
    atypical: [launcherOf(config)],
    model: id || undefined,
    wire: wireFormatOf(config, inventory.model.id),
    unseen: ['Tools that plugins and your own tool files add, since none of their code is run.'],
  };
}
