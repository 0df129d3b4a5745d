import type { ToolRef } from '../../../shared/inventory/inventory.ts';
import { lazy } from '../../base/collections.ts';
import { entriesOf, isString, stringsOf, valueAt } from '../../base/json.ts';
import { managedProfile } from '../../files/managed-profile.ts';
import type { NamingRule, RulesOnTool } from '../kit/client.ts';
import { checkoutOf, foldersUp } from '../kit/config/folders.ts';
import { setting } from '../kit/config/layers.ts';
import { counts } from '../kit/config/scopes.ts';
import { mentionsIn } from '../kit/rules/mentions.ts';
import { type ReadFile, RuleFiles } from '../kit/rules/rule-files.ts';
import { type Config, entryPath } from './config.ts';
import { projectFile, userFile } from './locations.ts';
import { wireName } from './names.ts';
import { MANIFEST_FOLDERS, rootOf } from './plugins.ts';
import { ALLOWED, DENIED } from './rules.ts';

/** A config that Codex may lay over the others, and tells no server of: a profile's, or a subagent's. */
type Overlay = ReadFile;

function overlaysOf({ site, layers }: Config, found: RuleFiles, folders: readonly string[]): Overlay[] {
  const { dirname, join, resolve } = site.paths;
  const home = dirname(userFile(site));
  const profiles = counts(site, 'user') ? site.files.list(home).filter((name) => name.endsWith('.config.toml')) : [];
  // A profile may trust a folder that the user's own file does not.
  const untrusted = (profiles.length > 0 ? foldersUp(site, checkoutOf(site)?.root ?? site.project) : [])
    .map((folder) => projectFile(site, folder))
    .filter((file) => !layers.some((layer) => layer.file === file));
  const chosen = [...profiles.map((name) => join(home, name)), ...untrusted].map(found.read);
  const roles = [...layers, ...chosen].flatMap(({ file, value }) =>
    entriesOf(valueAt(value, 'agents'))
      .map(([, role]) => valueAt(role, 'config_file'))
      .filter(isString)
      .map((path) =>
        resolve(
          dirname(file),
          path.replace(/^~(?=[\\/])/, () => site.environment.home),
        ),
      ),
  );
  const agents = [...folders, ...untrusted.map(dirname)].flatMap((folder) =>
    found.under(join(folder, 'agents'), '.toml'),
  );
  return [...chosen, ...[...roles, ...agents].map(found.read)];
}

/** Each installed plugin that is not switched off everywhere. */
function addPlugins({ site, layers }: Config, found: RuleFiles, overlays: readonly Overlay[]): void {
  const { dirname, join } = site.paths;
  const home = dirname(userFile(site));
  const cache = join(home, 'plugins', 'cache');
  const ids = site.files
    .list(cache)
    .flatMap((from) => site.files.list(join(cache, from)).map((name) => `${name}@${from}`));
  for (const id of ids) {
    const path = ['plugins', id, 'enabled'];
    const isOff = setting(layers, ...path) === false && !overlays.some(({ value }) => valueAt(value, ...path));
    const root = isOff ? undefined : rootOf(site, home, id);
    if (!root) continue;
    const manifests = MANIFEST_FOLDERS.map((folder) => join(root, folder, 'plugin.json'));
    found.addPlugin(root, manifests.map(found.read));
  }
}

function gather(config: Config): { found: RuleFiles; overlays: Overlay[] } {
  const { site, layers, requirements } = config;
  const { dirname, join } = site.paths;
  const found = new RuleFiles(site);
  const folders = [...new Set([userFile(site), ...layers.map(({ file }) => file)].map(dirname))];
  const overlays = overlaysOf(config, found, folders);
  for (const layer of [...layers, requirements, ...overlays]) found.addSettings(layer);
  for (const folder of new Set([...folders, ...overlays.map(({ file }) => dirname(file))]))
    found.addHookFile(join(folder, 'hooks.json'));
  addPlugins(config, found, overlays);
  const profile = managedProfile('com.openai.codex', site.environment);
  if (profile) found.cannotSee(`${profile} holds a policy that Tare does not read`);
  return { found, overlays };
}

function rulesIn({ file, value }: Overlay, { server, name }: ToolRef): NamingRule[] {
  const holders = [value, ...entriesOf(valueAt(value, 'plugins')).map(([, plugin]) => plugin)];
  return holders.flatMap((holder): NamingRule[] => {
    const at = (...keys: string[]): unknown => valueAt(holder, ...entryPath(server ?? '', ...keys));
    const [denied, allowed] = [DENIED, ALLOWED].map((key) => stringsOf(at(key)).includes(name));
    return [
      ...(denied || allowed || at('tools', name) ? [{ id: `${name} in ${file}`, spellsOut: true }] : []),
      // Its list takes the place of the one below it.
      ...(!denied && (allowed || at(DENIED)) ? [{ id: `the lists in ${file}`, givesToAgent: true }] : []),
    ];
  });
}

export function namingOf(config: Config): RulesOnTool {
  const gathered = lazy(() => gather(config));
  const { rulesOn, rulesUnseen } = mentionsIn(
    () => gathered().found,
    (tool) => ({ own: [wireName(tool), `mcp__${tool.server}__${tool.name}`] }),
  );
  return {
    rulesUnseen,
    rulesOn: (tool) => [
      // "Always allow" writes this table.
      ...(setting(config.layers, ...entryPath(tool.server ?? '', 'tools', tool.name))
        ? [{ id: `tools.${tool.name}`, spellsOut: true }]
        : []),
      ...gathered().overlays.flatMap((overlay) => rulesIn(overlay, tool)),
      ...rulesOn(tool),
    ],
  };
}
