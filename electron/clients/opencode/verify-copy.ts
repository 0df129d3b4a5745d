import path from 'node:path';
import { entriesOf, isObject, isString, type JsonObject, stringMapOf, stringsOf, valueAt } from '../../base/json.ts';
import type { Site } from '../kit/client.ts';
import { type Layer, merged } from '../kit/config/layers.ts';
import { mirrored, movedFolders } from '../kit/items/mirror.ts';
import { mapValues, pick } from '../kit/verify/pick.ts';
import type { Copy, Stage } from '../kit/verify-adapter.ts';
import { type Config, expansionIn, folderOf, readConfig, SEED, VARIABLE } from './config.ts';
import { isUrl, Places } from './items/places.ts';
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
const PROMPTS = ['prompt', 'system'];
const ITEM_VARIABLES = ['CLAUDE_CODE', 'CLAUDE_CODE_PROMPT', 'CLAUDE_CODE_SKILLS', 'EXTERNAL_SKILLS'].map(
  (name) => `OPENCODE_DISABLE_${name}`,
);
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
      entriesOf(blocks).map(([name, block]) => [
        name,
        pick(block, [...(name === agent ? [...RULES, ...PROMPTS] : []), ...STANDING]),
      ]),
    ),
  );
  const rules = {
    ...pick(layer.value, RULES),
    ...(valueAt(layer.value, 'websearch') === false && { websearch: false }),
    default_agent: agent,
    // A policy on calls changes no request, and could refuse the look-up.
    policies: policiesIn(layer).flatMap(({ action, item }) =>
      ['mcp.use', 'skill.use'].includes(action) ? [item] : [],
    ),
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

/** The keys that name files and folders of items, pointed at their copies. Nothing is fetched. */
function placesIn(config: Config, layer: Layer, { site, placeOf }: Stage): JsonObject {
  const places = new Places(config);
  const entriesAt = (...keys: string[]): string[] =>
    stringsOf(valueAt(layer.value, ...keys))
      .map((written) => places.expanded(layer, written))
      .filter((entry) => !isUrl(entry));
  const foldersAt = (...keys: string[]): string[] =>
    entriesAt(...keys).map((entry) => placeOf(places.resolve(site.project, entry)));
  const hasList = (...keys: string[]): boolean => Array.isArray(valueAt(layer.value, ...keys));
  return {
    instructions: entriesAt('instructions').map((entry) => (path.isAbsolute(entry) ? placeOf(entry) : entry)),
    ...(hasList('skills') && { skills: foldersAt('skills') }),
    ...(hasList('skills', 'paths') && { skills: { paths: foldersAt('skills', 'paths') } }),
  };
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
  const { site, inventory, startIn, placeOf } = stage;
  const { variables } = site.environment;
  const config = configOf(site, inventory.client.version);
  const servers = readServers(config, new Rules(config));
  const layers = config.layers.filter(({ scope }) => scope !== 'managed').reduce(joinedAgentFiles, []);
  // OpenCode reads a config in each folder on the way down to where it starts, so nested folders keep any order.
  const folders = layers.map((_layer, index) => path.join(startIn, ...Array<string>(index).fill('in')));
  const files = layers.map((layer, index) => [
    path.join(folders[index] ?? startIn, 'opencode.json'),
    { ...SEED, ...rulesIn(config, layer), ...placesIn(config, layer, stage), mcp: serversIn(layer, servers, stage) },
  ]);
  const { provider, id } = splitModel(inventory.model.id);
  return {
    files: {
      // An agent's file is a layer, and has been copied as one.
      ...mirrored(stage, (file, { kind }) => (kind === 'skill' || kind === 'instructions' ? placeOf(file) : undefined)),
      ...Object.fromEntries(files),
    },
    startIn: folders.at(-1),
    variables: {
      ...(bringsWebSearch(provider) && { OPENCODE_ENABLE_EXA: '1' }),
      ...stringMapOf(pick(variables, [...TOOL_VARIABLES, ...ITEM_VARIABLES])),
      ...movedFolders(stage, 'XDG_CONFIG_HOME', 'OPENCODE_CONFIG_DIR'),
    },
    calls: inventory.loading === 'catalog' ? [SEARCH_ALL] : [],
    model: id || undefined,
    wire: wireFormatOf(config, inventory.model.id),
    unseen: ['Tools that plugins and your own tool files add, since none of their code is run.'],
  };
}
