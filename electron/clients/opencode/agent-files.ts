import type { Problem, Source } from '../../../shared/inventory/inventory.ts';
import { isString, type JsonObject } from '../../base/json.ts';
import type { Site } from '../kit/client.ts';
import { filesUnder } from '../kit/config/folders.ts';
import { bodyOf, settingsOf } from '../kit/config/front-matter.ts';
import type { Layer } from '../kit/config/layers.ts';
import { counts } from '../kit/config/scopes.ts';
import { agentFlaw } from './config-check.ts';
import { globalFolder, type Major } from './locations.ts';

/** Any other key makes OpenCode 2 read a file as one of release 1, unless one of the last four is there too. */
const NATIVE_KEYS = 'variant model description mode hidden color steps permissions request system disabled'.split(' ');

function isNative(settings: JsonObject): boolean {
  const keys = Object.keys(settings);
  return keys.every((key) => NATIVE_KEYS.includes(key)) || keys.some((key) => NATIVE_KEYS.slice(-4).includes(key));
}

function layerOf(site: Site, major: Major, folder: string, file: string, problems: Problem[]): Layer[] {
  const { basename, relative, sep } = site.paths;
  const contents = site.files.text(file);
  if (contents.text === null) return [];
  const settings = settingsOf(contents);
  const body = bodyOf(contents.text);
  if (
    Object.keys(settings).length === 0 &&
    /^[^\s#-]/m.test(contents.text.slice(0, contents.text.length - body.length))
  ) {
    const message = 'Its front matter is not a YAML mapping. Until that is mended, OpenCode ignores this agent.';
    problems.push({ kind: 'notice', file, message });
    return [];
  }
  const isMode = basename(folder).startsWith('mode');
  const key = major === 2 && isNative(settings) ? 'agents' : 'agent';
  const flaw = agentFlaw(settings, key, major);
  if (flaw) {
    const stops = major === 1 && !isMode;
    const effect = stops ? 'OpenCode 1 refuses to start' : 'OpenCode ignores this agent, with every rule in it';
    problems.push({ kind: stops ? 'broken' : 'notice', file, message: `${flaw}. Until that is mended, ${effect}.` });
    return [];
  }
  const name =
    major === 1 && isString(settings.name) ? settings.name : relative(folder, file).replaceAll(sep, '/').slice(0, -3);
  const block = {
    ...settings,
    [key === 'agents' ? 'system' : 'prompt']: body.trim(),
    ...(isMode && { mode: 'primary' }),
  };
  // Like a plugin's files, these are read and never written.
  return [{ file, scope: 'plugin', value: { [key]: { [name]: block } } }];
}

function layersIn(site: Site, major: Major, holder: string, problems: Problem[]): Layer[] {
  if (!site.files.exists(holder)) return [];
  const { dirname, join } = site.paths;
  return ['agent', 'agents', 'mode', 'modes'].flatMap((kind) => {
    const folder = join(holder, kind);
    return filesUnder(site, folder, ['.md'])
      .filter((file) => kind.startsWith('agent') || dirname(file) === folder)
      .flatMap((file) => layerOf(site, major, folder, file, problems));
  });
}

export function holdsAgents({ environment, project, paths }: Site, folder: string): boolean {
  const { basename, resolve } = paths;
  const extra = environment.variables.OPENCODE_CONFIG_DIR;
  return basename(folder) === '.opencode' || (!!extra && folder === resolve(project, extra));
}

/** Puts the agents' Markdown files among the layers, each after the config of its folder. */
export function withAgentFiles(
  site: Site,
  major: Major,
  sources: Source[],
  layers: Layer[],
  problems: Problem[],
): Layer[] {
  const { basename, dirname } = site.paths;
  const global = counts(site, 'user') ? [globalFolder(site, major)] : [];
  // OpenCode 1 comes to the global folder's only after the project's plain config files.
  const globalPlace =
    major === 1
      ? sources.findIndex(({ file }) => holdsAgents(site, dirname(file))) - 1
      : sources.findIndex(({ file }) => basename(file) === 'opencode.jsonc');
  return sources.flatMap(({ file }, index) => {
    const ends = basename(file) === 'opencode.jsonc' && holdsAgents(site, dirname(file));
    const folders = new Set([...(index === globalPlace ? global : []), ...(ends ? [dirname(file)] : [])]);
    return [
      ...layers.filter((layer) => layer.file === file),
      ...[...folders].flatMap((folder) => layersIn(site, major, folder, problems)),
    ];
  });
}
