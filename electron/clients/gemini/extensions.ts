import { parseEnv } from 'node:util';
import type { Problem, Rule, Source } from '../../../shared/inventory/inventory.ts';
import type { Variables } from '../../base/environment.ts';
import { isString, stringsOf, valueAt } from '../../base/json.ts';
import type { Site } from '../kit/client.ts';
import { counts } from '../kit/config/scopes.ts';
import { matchesGlob } from '../kit/rules/names.ts';
import { readJson } from './json-file.ts';

export interface Extension extends Source {
  name: string;
  root: string;
  /** The overrides that match the project, of which the last decides. */
  overrides: string[];
  offBy: Rule | null;
  /** Its manifest. */
  value: unknown;
  policies: string;
  /** What its manifest can name beside the environment's variables. */
  variables: Variables;
}

export const ENABLEMENT = 'extension-enablement.json';

/** A folder as an override spells it. */
export const slashed = (folder: string): string => `/${folder.replaceAll('\\', '/')}/`.replace(/\/+/g, '/');

/** Those that are off in this project too. An override is a folder pattern, with `!` to switch the extension off there. */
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
    const enablement = join(folder, ENABLEMENT);
    const overrides = stringsOf(valueAt(files.json(enablement).value, name, 'overrides')).filter((override) =>
      matchesGlob(override.replace(/^!/, ''), slashed(project), false),
    );
    const last = overrides.at(-1);
    const offBy: Rule | null = last?.startsWith('!') ? { file: enablement, scope: 'user', text: `"${last}"` } : null;
    const variables = {
      ...parseEnv(files.text(join(installed, '.env')).text ?? ''),
      extensionPath: root,
      workspacePath: project,
      '/': sep,
      pathSeparator: sep,
    };
    return [
      { file, scope: 'plugin', name, root, overrides, offBy, value, policies: join(root, 'policies'), variables },
    ];
  });
}
