import { formatCount } from '../../../shared/format.ts';
import { pathsOf } from '../../environment.ts';
import { entriesOf, stringsOf, valueAt } from '../../json.ts';
import type { Naming } from '../client.ts';
import { checkoutOf, foldersUp } from '../folders.ts';
import { managedProfile } from '../managed-profile.ts';
import { mentionsIn } from '../mentions.ts';
import { RuleFiles, stringsIn } from '../rule-files.ts';
import type { Config } from './config.ts';
import { MOST_FOLDERS, nestedFolders } from './nested-folders.ts';
import { enabledPlugins } from './plugins.ts';
import { type Rules, wireName } from './rules.ts';

function ruleFilesOf(config: Config): RuleFiles {
  const { site, locations, settings } = config;
  const { dirname, join } = pathsOf(site.environment.platform);
  const found = new RuleFiles(site);
  const own = dirname(locations.userSettings);

  for (const layer of settings) found.addSettings(layer);
  const forSomeArguments = settings
    .flatMap(({ value }) => entriesOf(valueAt(value, 'permissions')))
    .flatMap(([, rules]) => stringsOf(rules).filter((rule) => /^mcp__.*\(/.test(rule)));
  found.texts.push(...forSomeArguments.map((rule) => rule.slice(0, rule.indexOf('('))));

  // Claude Code's copy of what an organisation sets on the server.
  const file = join(own, 'remote-settings.json');
  const remote = found.read(file);
  found.addSettings({ file, value: remote });
  found.texts.push(...stringsIn(valueAt(remote, 'permissions')).map((rule) => rule.replace(/\(.*/s, '')));
  const profile = managedProfile('com.anthropic.claudecode', site.environment);
  if (profile) found.cannotSee(`${profile} holds a policy that Tare does not read`);

  const nested = nestedFolders(site.project);
  if (!nested) found.cannotSee(`${site.project} has over ${formatCount(MOST_FOLDERS)} folders that could hold skills`);
  const around = [dirname(locations.managedServers), ...foldersUp(site), checkoutOf(site)?.main ?? site.project];
  for (const holder of new Set([own, ...around.map((folder) => join(folder, '.claude')), ...(nested ?? [])]))
    found.addHolder(holder);

  for (const { root, file, manifest, listed } of enabledPlugins({ ...config, problems: [] }))
    found.addPlugin(root, [{ file, value: manifest }, ...(listed ? [listed] : [])]);
  return found;
}

export function namingOf(config: Config, rules: Rules): Naming {
  const { rulesOn, rulesUnseen } = mentionsIn(
    () => ruleFilesOf(config),
    (tool) => ({ own: [wireName(tool)] }),
  );
  return {
    rulesUnseen,
    rulesOn: (tool) => [
      ...rules.allow.matching(tool).map(({ text }) => ({ id: `allow ${text}` })),
      ...rules.ask.matching(tool).map(({ text }) => ({ id: `ask ${text}` })),
      ...rulesOn(tool),
    ],
  };
}
