import { stringsOf, valueAt } from '../../base/json.ts';
import type { RulesOnTool } from '../kit/client.ts';
import { mentionsIn } from '../kit/rules/mentions.ts';
import { RuleFiles } from '../kit/rules/rule-files.ts';
import type { Config } from './config.ts';
import { ACTIONS, claudeSettings, type Permissions } from './permissions.ts';
import { findPlugins, MANIFESTS } from './plugins.ts';
import { wireName } from './wire.ts';

/** What Grok, Claude Code and Cursor call a call to any server's tool. */
const ANY_CALL = ['use_tool', 'MCPTool', 'CallMcpTool'];

/** "Always allow" and "never allow" are kept beside a project's sessions, in a folder that is named for its path. */
function addAnswers({ site, locations }: Config, found: RuleFiles): void {
  const { join } = site.paths;
  const sessions = join(locations.home, 'sessions');
  const bare = (text: string): string => text.replace(/%[\dA-F]{2}|[^a-z\d]/gi, '');
  const here = [...locations.folders, locations.trustKey].map((folder) => bare(encodeURIComponent(folder)));
  // A long path is shortened past knowing, and then has no escaped separator.
  for (const name of site.files.list(sessions).filter((one) => here.includes(bare(one)) || !one.includes('%'))) {
    for (const file of site.files.list(join(sessions, name)).filter((one) => /^permission.*\.toml$/.test(one))) {
      const answers = found.read(join(sessions, name, file)).value;
      for (const key of ['allowed_mcp_tools', 'disallowed_mcp_tools'])
        found.texts.push(...stringsOf(valueAt(answers, key)));
    }
  }
}

function ruleFilesOf(config: Config): RuleFiles {
  const { site, locations, layers, project } = config;
  const { isAbsolute, join } = site.paths;
  const found = new RuleFiles(site);
  const quiet = { ...config, problems: [] };
  const own = [locations.home, ...locations.folders.map((folder) => join(folder, '.grok'))];
  const foreign = (name: string): string[] =>
    [site.environment.home, ...locations.folders].map((folder) => join(folder, name));

  for (const layer of [...layers, ...project, ...claudeSettings(quiet)]) found.addSettings(layer);
  const listed = (site.files.text(join(locations.home, 'hooks-paths')).text ?? '')
    .split('\n')
    .map((line) => line.trim());
  const hookFiles = [...own.map((folder) => join(folder, 'hooks')), ...listed.filter(isAbsolute)].flatMap((place) =>
    place.endsWith('.json') ? [place] : found.under(place, '.json'),
  );
  for (const file of [...hookFiles, ...foreign(join('.cursor', 'hooks.json'))]) found.addHookFile(file);
  for (const folder of [...own, ...['.claude', '.cursor', '.agents'].flatMap(foreign)]) found.addHolder(folder);
  for (const { root } of findPlugins(quiet)) {
    const manifests = MANIFESTS.map((name) => join(root, name)).filter((file) => site.files.exists(file));
    found.addPlugin(root, manifests.map(found.read));
  }
  addAnswers(config, found);
  return found;
}

export function namingOf(config: Config, permissions: Permissions): RulesOnTool {
  const { rulesOn, rulesUnseen } = mentionsIn(
    () => ruleFilesOf(config),
    (tool) => ({ own: [wireName(tool), `mcp__${wireName(tool)}`], shared: [...ANY_CALL, `MCP:${tool.name}`] }),
  );
  return {
    rulesUnseen,
    rulesOn: (tool) => [
      ...ACTIONS.flatMap((action) => permissions.matching(tool, action)).map(({ action, pattern }) => ({
        id: `${action} ${pattern}`,
        spellsOut: pattern === wireName(tool),
      })),
      ...rulesOn(tool),
    ],
  };
}
