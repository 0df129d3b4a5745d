import type { Problem, Source } from '../../../shared/inventory/inventory.ts';
import { entriesOf, isObject, isString, valueAt } from '../../base/json.ts';
import { type Encoding, isUtf8Text } from '../../files/encoding.ts';
import type { Site } from '../kit/client.ts';
import { decidingLayer, type Layer, setting } from '../kit/config/layers.ts';
import { brokenFile, misplacedServers, wrongEncoding } from '../kit/config/problems.ts';
import { counts, takesTrustAsGiven } from '../kit/config/scopes.ts';
import { type Locations, locate } from './locations.ts';

export interface Config {
  site: Site;
  locations: Locations;
  /** The managed files and the user's, weakest first. Their tables merge, and any other value replaces. */
  layers: Layer[];
  /** Nearest first. They give only servers, plugins and permissions. */
  project: Layer[];
  /** The folder's own files count in this session. */
  trusted: boolean;
  /** They do, but only because Grok will ask. */
  asksForTrust: boolean;
  problems: Problem[];
}

export const SERVER_LIST = ['disabled_mcp_servers'];
export const toolList = (server: string): string[] => ['disabled_mcp_tools', server];

const STOPS = 'Grok does not start.';
const SKIPS = 'Grok skips it.';

function readToml(site: Site, source: Source, problems: Problem[]): Layer[] {
  if (!counts(site, source.scope)) return [];
  const { exists, value, error, encoding, hasStrayBytes } = site.files.json(source.file);
  const effect = source.scope === 'user' ? STOPS : SKIPS;
  if (!isUtf8Text({ encoding, hasStrayBytes })) problems.push(wrongEncoding('broken', source.file, effect, encoding));
  else if (error) problems.push(brokenFile(source.file, error, effect));
  else if (exists) {
    problems.push(...misplacedServers('Grok', source.file, value, 'mcp_servers'));
    return [{ ...source, value }];
  }
  return [];
}

const UNREAD: Partial<Record<Encoding, string>> = {
  'utf8-bom': 'it starts with a byte order mark',
  utf16le: 'it is saved as UTF-16',
  utf16be: 'it is saved as UTF-16',
};

/** A file of another program's. Grok takes strict JSON only, and says nothing when it skips one. */
export function readForeign({ site, problems }: Config, file: string): unknown {
  const { value, error, relaxed, encoding, hasStrayBytes } = site.files.json(file);
  const cause = UNREAD[encoding] ?? (hasStrayBytes ? 'it holds bytes that are not UTF-8' : (error ?? relaxed)?.cause);
  if (cause === undefined) return value;
  if (!problems.some((problem) => problem.file === file)) {
    const message = `Grok skips this file: ${cause}. Save it as plain JSON in UTF-8 to bring it back.`;
    problems.push({ kind: 'ignored', file, message });
  }
  return undefined;
}

const isNameList = (value: unknown): boolean => Array.isArray(value) && value.every(isString);

function listProblems({ file, value }: Layer): Problem[] {
  const [servers, tools = {}] = [valueAt(value, ...SERVER_LIST), valueAt(value, 'disabled_mcp_tools')];
  const flaws = [
    ...(servers === undefined || isNameList(servers) ? [] : ['disabled_mcp_servers has to be a list of names']),
    ...(isObject(tools) ? [] : ['disabled_mcp_tools has to be a table']),
    ...entriesOf(tools).flatMap(([server, list]) =>
      isNameList(list) ? [] : [`disabled_mcp_tools.${server} has to be a list of names`],
    ),
  ];
  return flaws.map((flaw) => ({ kind: 'broken', file, message: `${flaw}. ${STOPS} Mend that value.` }));
}

function misplacedLists({ file, value }: Layer, user: string): Problem[] {
  return ['disabled_mcp_tools', ...SERVER_LIST]
    .filter((key) => valueAt(value, key) !== undefined)
    .map((key) => ({ kind: 'notice', file, message: `Grok ignores ${key} in a project's file. Move it to ${user}.` }));
}

/** A true-or-false key, and the variable that overrides it. */
export function flag(config: Pick<Config, 'site' | 'layers'>, path: string[], variable?: string): Layer | undefined {
  const { site } = config;
  const text = (variable && counts(site, 'environment') && site.environment.variables[variable]?.trim()) || '';
  if (variable && /^(?:[01]|true|false|yes|no|on|off)$/i.test(text)) {
    return { file: variable, scope: 'environment', value: /^(?:1|true|yes|on)$/i.test(text) };
  }
  const [layer, value] = [decidingLayer(config.layers, ...path), setting(config.layers, ...path)];
  return layer && typeof value === 'boolean' ? { ...layer, value } : undefined;
}

/** Importing Claude Code's settings, or declining to, ends Grok's reading of its servers, permissions and plugins. */
export const readsClaudeFiles = (config: Config): boolean =>
  setting(config.layers, 'claude_compat', 'imported') !== true;

function isTrusted(site: Site, layers: Layer[], { trustStore, trustKey }: Locations): boolean {
  if (takesTrustAsGiven(site)) return true;
  if (flag({ site, layers }, ['folder_trust', 'enabled'], 'GROK_FOLDER_TRUST')?.value === false) return true;
  return valueAt(site.files.json(trustStore).value, 'folders', trustKey, 'trusted') === true;
}

export function readConfig(site: Site): Config {
  const locations = locate(site);
  const problems: Problem[] = [];
  const read = (files: string[], scope: Source['scope']): Layer[] =>
    files.flatMap((file) => readToml(site, { file, scope }, problems));
  const layers = [
    ...read(locations.managed, 'managed'),
    ...read([locations.user], 'user'),
    ...read(locations.required, 'managed'),
  ];
  const project = read(locations.project, 'project');
  problems.push(...layers.flatMap(listProblems), ...project.flatMap((layer) => misplacedLists(layer, locations.user)));
  const granted = isTrusted(site, layers, locations);
  // In a terminal Grok asks before it starts, and quits on a no. So the only session there is a trusted one.
  const asksForTrust = !granted && site.session === 'interactive' && site.trusted !== false;
  return { site, locations, layers, project, trusted: granted || asksForTrust, asksForTrust, problems };
}
