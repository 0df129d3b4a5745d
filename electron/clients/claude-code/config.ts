import type { Problem, Scope, Source } from '../../../shared/inventory/inventory.ts';
import { entriesOf, isObject, valueAt } from '../../base/json.ts';
import type { Encoding } from '../../files/encoding.ts';
import type { Site } from '../kit/client.ts';
import type { Layer } from '../kit/config/layers.ts';
import { brokenFile, wrongEncoding } from '../kit/config/problems.ts';
import { counts } from '../kit/config/scopes.ts';
import { flagLayers } from './flags.ts';
import { type Locations, localSettingsIn, locate } from './locations.ts';
import { voidingFlaw } from './settings-check.ts';

/** Claude Code's files, as far as it accepts them. */
export interface Config {
  site: Site;
  locations: Locations;
  /** Lowest priority first. */
  settings: Layer[];
  state: unknown;
  /** This project's key in `.claude.json`, as spelled there, and what stands under it. */
  projectKey: string;
  projectState: unknown;
  problems: Problem[];
}

const IGNORES = 'Claude Code ignores all of it.';
const REFUSES = 'Claude Code refuses to start.';

const UTF_16: readonly Encoding[] = ['utf16le', 'utf16be'];

/** Reads a file that Claude Code takes as strict JSON. Undefined where it would make no use of it. */
export function readStrict(site: Site, file: string, problems: Problem[], effect = IGNORES, unread = UTF_16): unknown {
  const { value, error, relaxed, encoding } = site.files.json(file);
  const kind = effect === IGNORES ? 'ignored' : 'broken';
  if (unread.includes(encoding)) problems.push(wrongEncoding(kind, file, effect));
  else if (error) problems.push(brokenFile(file, error, effect));
  else if (relaxed) {
    const { cause, line, column } = relaxed;
    const message = `This file has ${cause}, which is not strict JSON. ${effect} Remove that to bring it back.`;
    problems.push({ kind, file, line, column, message });
  } else return value;
  return undefined;
}

function readLayer(site: Site, source: Source, problems: Problem[]): Layer[] {
  const { file, scope } = source;
  // Settings are the only files that it also reads in little-endian UTF-16.
  const value = readStrict(site, file, problems, scope === 'managed' ? REFUSES : IGNORES, ['utf16be']);
  const flaw = voidingFlaw(value);
  if (flaw && scope !== 'managed') {
    const message = `${flaw}. Until it is, Claude Code ignores the whole file, with every rule in it.`;
    problems.push({ kind: 'ignored', file, message });
    return [];
  }
  if (flaw) {
    const message = `${flaw}. Claude Code keeps the rest of a managed file, and may take its strictest choice for that key. Ask its owner to mend it.`;
    problems.push({ kind: 'notice', file, message });
  }
  return value === undefined ? [] : [{ ...source, value }];
}

function readSettings(site: Site, locations: Locations, problems: Problem[]): Layer[] {
  const sources: Source[] = [
    { file: locations.userSettings, scope: 'user' },
    { file: locations.projectSettings, scope: 'project' },
    ...locations.localSettings.map((file): Source => ({ file, scope: 'local' })),
    ...locations.managedSettings.map((file): Source => ({ file, scope: 'managed' })),
  ];
  // Started in the home folder, the project's settings are the user's.
  const distinct = sources.filter((source, index) => sources.findIndex(({ file }) => file === source.file) === index);
  const layers = distinct
    .filter(({ scope }) => counts(site, scope))
    .flatMap((source) => readLayer(site, source, problems));
  return layers.toSpliced(layers.findLastIndex(({ scope }) => scope !== 'managed') + 1, 0, ...flagLayers(site));
}

/** One folder has several spellings: on Windows by case and slashes, and on macOS by how an accent is composed. */
export function comparablePath(site: Site, folder: string): string {
  if (site.environment.platform === 'darwin') return folder.normalize('NFC');
  return site.environment.platform === 'win32' ? folder.replaceAll('\\', '/').toLowerCase() : folder;
}

function findProjectKey(site: Site, locations: Locations, state: unknown, problems: Problem[]): string {
  if (site.environment.platform === 'linux') return locations.projectKey;
  const native = locations.projectKey.replaceAll(site.paths.sep, '/');
  const spellings = entriesOf(valueAt(state, 'projects')).filter(
    ([key]) => comparablePath(site, key) === comparablePath(site, native),
  );
  const chosen =
    spellings.find(([key]) => key === native) ??
    spellings.find(([, value]) => entriesOf(valueAt(value, 'mcpServers')).length > 0) ??
    spellings[0];
  if (chosen && spellings.length > 1) {
    const keys = spellings.map(([key]) => `"${key}"`).join(' and ');
    const message = `This project is filed under ${keys}. Claude Code sees only the one that matches how it was started. Tare reads and edits "${chosen[0]}"; merge the others into it.`;
    problems.push({ kind: 'notice', file: locations.state, message });
  }
  return chosen?.[0] ?? native;
}

export function readConfig(site: Site): Config {
  const problems: Problem[] = [];
  const locations = locate(site);
  const state = readStrict(site, locations.state, problems, REFUSES);
  const projectKey = findProjectKey(site, locations, state, problems);
  const settings = readSettings(site, locations, problems);
  return {
    site,
    locations,
    settings,
    state,
    projectKey,
    projectState: counts(site, 'local') ? valueAt(state, 'projects', projectKey) : undefined,
    problems,
  };
}

export function settingsFile({ locations, site }: Config, scope: Scope): string {
  if (scope === 'local') return localSettingsIn(site, site.project);
  return scope === 'user' ? (site.invocation?.file ?? locations.userSettings) : locations.projectSettings;
}

/** The managed file that has the last word on a restriction, if it is in force. A value that makes no sense is. */
export function restriction(config: Config, key: string): Layer | undefined {
  const layer = config.settings.findLast(
    ({ scope, value }) => scope === 'managed' && valueAt(value, key) !== undefined,
  );
  return layer && !['false', 'null'].includes(String(valueAt(layer.value, key))) ? layer : undefined;
}

/** Trust differs from person to person, so a reading of the project alone takes it as given. */
export const hasTrust = ({ site, projectState }: Config): boolean =>
  !counts(site, 'local') || valueAt(projectState, 'hasTrustDialogAccepted') === true;

/** An interactive session does not start until its folder is trusted. */
export const isTrusted = (config: Config): boolean => config.site.session === 'interactive' || hasTrust(config);

export function envOf(block: unknown): Record<string, string> {
  const scalars = entriesOf(valueAt(block, 'env')).filter(([, value]) => !isObject(value) && value !== null);
  return Object.fromEntries(scalars.map(([name, value]) => [name, String(value)]));
}

/** The variables that Claude Code's files lay over the shell's. */
export function configuredVariables(config: Config): Record<string, string> {
  return Object.assign(
    envOf(counts(config.site, 'user') ? config.state : undefined),
    ...config.settings.map((layer) => envOf(layer.value)),
  );
}
