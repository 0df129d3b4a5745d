import type { Problem, Source } from '../../../shared/inventory.ts';
import { entriesOf, isObject, valueAt } from '../../json.ts';
import type { Site } from '../client.ts';
import { brokenFile } from '../problems.ts';
import { type Locations, locate } from './locations.ts';
import { voidingFlaw } from './settings-check.ts';

export interface Layer extends Source {
  value: unknown;
}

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

/** Reads a file that Claude Code takes as strict JSON. Undefined where it would make no use of it. */
export function readStrict(site: Site, file: string, problems: Problem[], effect = IGNORES): unknown {
  const { value, error, relaxed } = site.files.json(file);
  if (error) problems.push(brokenFile(file, error, effect));
  else if (relaxed) {
    const { cause, line, column } = relaxed;
    const message = `This file has ${cause}, which is not strict JSON. ${effect} Remove that to bring it back.`;
    problems.push({ kind: effect === IGNORES ? 'ignored' : 'broken', file, line, column, message });
  }
  return error || relaxed ? undefined : value;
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
  return distinct.flatMap((source) => {
    const value = readStrict(site, source.file, problems);
    const flaw = voidingFlaw(value);
    if (!flaw) return value === undefined ? [] : [{ ...source, value }];
    const message = `${flaw}. Until it is, Claude Code ignores the whole file, with every rule in it.`;
    problems.push({ kind: 'ignored', file: source.file, message });
    return [];
  });
}

/** Windows users' files hold one project under several spellings. */
export function comparablePath(site: Site, folder: string): string {
  return site.environment.platform === 'win32' ? folder.replaceAll('\\', '/').toLowerCase() : folder;
}

function findProjectKey(site: Site, locations: Locations, state: unknown, problems: Problem[]): string {
  if (site.environment.platform !== 'win32') return locations.projectKey;
  const native = locations.projectKey.replaceAll('\\', '/');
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
  const state = readStrict(site, locations.state, problems, 'Claude Code refuses to start.');
  const projectKey = findProjectKey(site, locations, state, problems);
  const settings = readSettings(site, locations, problems);
  return {
    site,
    locations,
    settings,
    state,
    projectKey,
    projectState: valueAt(state, 'projects', projectKey),
    problems,
  };
}

/** The value from the highest layer that sets it. */
export function setting(config: Config, ...path: string[]): unknown {
  return config.settings.map((layer) => valueAt(layer.value, ...path)).findLast((value) => value !== undefined);
}

export function envOf(block: unknown): Record<string, string> {
  const scalars = entriesOf(valueAt(block, 'env')).filter(([, value]) => !isObject(value) && value !== null);
  return Object.fromEntries(scalars.map(([name, value]) => [name, String(value)]));
}

/** The variables that Claude Code's files lay over the shell's. */
export function configuredVariables(config: Config): Record<string, string> {
  return Object.assign(envOf(config.state), ...config.settings.map((layer) => envOf(layer.value)));
}
