import type { ToolRef } from '../../../shared/inventory.ts';
import { pathsOf } from '../../environment.ts';
import { valueAt } from '../../json.ts';
import type { NamingRule } from '../client.ts';
import { setting } from '../layers.ts';
import { agentTextsIn, hooksInFiles, type Mentioning, mentionsIn } from '../mentions.ts';
import { type Config, entryPath, userFile } from './config.ts';
import { wireName } from './names.ts';

function mentioning({ site, layers, requirements }: Config): Mentioning {
  const { dirname, join } = pathsOf(site.environment.platform);
  const folders = [...new Set([userFile(site), ...layers.map(({ file }) => file)].map(dirname))];
  return {
    hooks: [
      ...[...layers, requirements].map(({ value }) => valueAt(value, 'hooks')),
      ...hooksInFiles(
        site,
        folders.map((folder) => join(folder, 'hooks.json')),
      ),
    ],
    texts: agentTextsIn(
      site,
      folders.map((folder) => join(folder, 'agents')),
    ),
  };
}

export function namingRules(config: Config): (tool: ToolRef) => NamingRule[] {
  const mentions = mentionsIn(() => mentioning(config));
  return (tool) => [
    ...(setting(config.layers, ...entryPath(tool.server ?? '', 'tools', tool.name))
      ? [{ id: `tools.${tool.name}` }]
      : []),
    ...mentions([wireName(tool), tool.name]),
  ];
}
