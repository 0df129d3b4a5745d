import { parseEnv } from 'node:util';
import type { Problem, Source } from '../../../shared/inventory/inventory.ts';
import type { Variables } from '../../base/environment.ts';
import { isString, stringsOf, valueAt } from '../../base/json.ts';
import type { Site } from '../kit/client.ts';
import { counts } from '../kit/config/scopes.ts';
import { matchesGlob } from '../kit/rules/names.ts';
import { readJson } from './json-file.ts';

export interface Extension extends Source {
  /** Its manifest. */
  value: unknown;
  policies: string;
  /** What its manifest can name beside the environment's variables. */
  variables: Variables;
}

/** Each override is a folder pattern, with `!` to switch the extension off there. The last match wins. */
function isActive(overrides: string[], project: string): boolean {
  const folder = `/${project.replaceAll('\\', '/')}/`.replace(/\/+/g, '/');
  return !overrides.findLast((override) => matchesGlob(override.replace(/^!/, ''), folder, false))?.startsWith('!');
}

/** The extensions that are active in this project. */
export function readExtensions(site: Site, folder: string, problems: Problem[]): Extension[] {
  if (!counts(site, 'plugin')) return [];
  const { files, project } = site;
  const { join, sep } = site.paths;
  return files.list(folder).flatMap((entry): Extension[] => {
    const installed = join(folder, entry);
    const install = files.json(join(installed, '.gemini-extension-install.json')).value;
    const linked = valueAt(install, 'type') === 'link' ? valueAt(install, 'source') : undefined;
    const root = isString(linked) ? linked : installed;
    const file = join(root, 'gemini-extension.json');
    const flaws: Problem[] = [];
    const value = readJson(site, file, { comments: false, effect: 'Gemini CLI skips this extension.' }, flaws);
    problems.push(...flaws.map((flaw): Problem => ({ ...flaw, kind: 'ignored' })));
    const name = valueAt(value, 'name');
    if (!isString(name) || !valueAt(value, 'version')) return [];
    const overrides = valueAt(files.json(join(folder, 'extension-enablement.json')).value, name, 'overrides');
    if (!isActive(stringsOf(overrides), project)) return [];
    const variables = {
      ...parseEnv(files.text(join(installed, '.env')).text ?? ''),
      extensionPath: root,
      workspacePath: project,
      '/': sep,
      pathSeparator: sep,
    };
    return [{ file, scope: 'plugin', value, policies: join(root, 'policies'), variables }];
  });
}
