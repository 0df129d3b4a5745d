import { load } from 'js-yaml';
import type { Source } from '../../../shared/inventory.ts';
import { pathsOf } from '../../environment.ts';
import { valueAt } from '../../json.ts';
import type { Site } from '../client.ts';
import type { Layer } from './config.ts';
import { globalFolder, type Major } from './locations.ts';

const FRONT_MATTER = /^---\r?\n(.*?)^---/ms;
const RULE_BLOCK = /^(?:tools|permissions?):.*\r?\n(?:(?:[ \t#-].*)?\r?\n)*/gm;

/** Only the rules are parsed, since OpenCode forgives a description that is not valid YAML. */
function rulesIn(text: string): unknown {
  const header = text.startsWith('---') ? FRONT_MATTER.exec(text)?.[1] : undefined;
  try {
    return load(header?.match(RULE_BLOCK)?.join('') ?? '');
  } catch {
    return undefined;
  }
}

function layersIn(site: Site, major: Major, folder: string, agent: string): Layer[] {
  if (!site.files.exists(folder)) return [];
  return ['agent', 'agents', 'mode', 'modes'].flatMap((kind): Layer[] => {
    const file = pathsOf(site.environment.platform).join(folder, kind, `${agent}.md`);
    const rules = rulesIn(site.files.text(file).text ?? '');
    const key = major === 2 && valueAt(rules, 'permissions') !== undefined ? 'agents' : 'agent';
    // Like a plugin's files, these are read and never written.
    return rules ? [{ file, scope: 'plugin', value: { [key]: { [agent]: rules } } }] : [];
  });
}

/** Puts the rules of the agent's Markdown files among the layers, each after the config of its folder. */
export function withAgentFiles(site: Site, major: Major, sources: Source[], layers: Layer[], agent: string): Layer[] {
  const { basename, dirname, resolve } = pathsOf(site.environment.platform);
  const global = globalFolder(site, major);
  const extra = site.environment.variables.OPENCODE_CONFIG_DIR;
  const holdsAgents = (folder: string): boolean =>
    basename(folder) === '.opencode' || (!!extra && folder === resolve(site.project, extra));
  // OpenCode 1 comes to the global folder's only after the project's plain config files.
  const globalPlace =
    major === 1
      ? sources.findIndex(({ file }) => holdsAgents(dirname(file))) - 1
      : sources.findIndex(({ file }) => basename(file) === 'opencode.jsonc');
  return sources.flatMap(({ file }, index) => {
    const ends = basename(file) === 'opencode.jsonc' && holdsAgents(dirname(file));
    const folders = new Set([...(index === globalPlace ? [global] : []), ...(ends ? [dirname(file)] : [])]);
    return [
      ...layers.filter((layer) => layer.file === file),
      ...[...folders].flatMap((folder) => layersIn(site, major, folder, agent)),
    ];
  });
}
