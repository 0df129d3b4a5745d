import type { ToolRef } from '../../../shared/inventory/inventory.ts';
import { entriesOf, stringsOf, valueAt } from '../../base/json.ts';
import { realPathOf } from '../../files/config-files.ts';
import { managedProfile } from '../../files/managed-profile.ts';
import type { RulesOnTool } from '../kit/client.ts';
import { checkoutOf, foldersUp, isWithin } from '../kit/config/folders.ts';
import { mentionsIn, type Spellings } from '../kit/rules/mentions.ts';
import { RuleFiles, stringsIn } from '../kit/rules/rule-files.ts';
import type { Config } from './config.ts';
import { nestedFolders } from './nested-folders.ts';
import { loadedPlugins } from './plugins.ts';
import { type Rules, wireName } from './rules.ts';

function ruleFilesOf(config: Config): RuleFiles {
  const { site, locations, settings } = config;
  const { dirname, join } = site.paths;
  const found = new RuleFiles(site);
  const own = dirname(locations.userSettings);

  for (const layer of settings) found.addSettings(layer);
  const forSomeArguments = settings
    .flatMap(({ value }) => entriesOf(valueAt(value, 'permissions')))
    .flatMap(([, rules]) => stringsOf(rules).filter((rule) => /^mcp__.*\(/.test(rule)));
  found.texts.push(...forSomeArguments.map((rule) => rule.slice(0, rule.indexOf('('))));

  // Claude Code's copy of what an organisation sets on the server.
  const remote = found.read(join(own, 'remote-settings.json'));
  found.addSettings(remote);
  found.texts.push(...stringsIn(valueAt(remote.value, 'permissions')).map((rule) => rule.replace(/\(.*/s, '')));
  const profile = managedProfile('com.anthropic.claudecode', site.environment);
  if (profile) found.cannotSee(`${profile} holds a policy that Tare does not read`);

  const around = [dirname(locations.managedServers), ...foldersUp(site), checkoutOf(site)?.main ?? site.project];
  for (const holder of new Set([own, ...around.map((folder) => join(folder, '.claude'))])) found.addHolder(holder);

  for (const { root, file, manifest, listed } of loadedPlugins(config))
    found.addPlugin(root, [{ file, value: manifest }, ...(listed ? [listed] : [])]);
  return found;
}

function nestedFilesOf({ site }: Config): RuleFiles {
  const { project, environment } = site;
  const found = new RuleFiles(site);
  // A system may ask the person before each folder of their home is opened.
  const nested = isWithin(project, realPathOf(environment.home), environment.platform)
    ? undefined
    : nestedFolders(project);
  if (!nested) found.cannotSee(`${project} has too many folders to search for skills`);
  for (const holder of nested ?? []) found.addHolder(holder);
  return found;
}

export function namingOf(config: Config, rules: Rules): RulesOnTool {
  const spell = (tool: ToolRef): Spellings => ({ own: [wireName(tool)] });
  const usual = mentionsIn(() => ruleFilesOf(config), spell);
  const nested = mentionsIn(() => nestedFilesOf(config), spell);
  return {
    rulesUnseen: () => usual.rulesUnseen() ?? nested.rulesUnseen(),
    searchedRulesOn: nested.rulesOn,
    rulesOn: (tool) => [
      ...rules.allow.matching(tool).map(({ text }) => ({ id: `allow ${text}` })),
      ...rules.ask.matching(tool).map(({ text }) => ({ id: `ask ${text}` })),
      ...usual.rulesOn(tool),
    ],
  };
}
