import type { ItemChange } from '../../../../shared/changes/item.ts';
import { formatList } from '../../../../shared/inventory/format.ts';
import type { Rule } from '../../../../shared/inventory/inventory.ts';
import { isUtf8Text } from '../../../files/encoding.ts';
import type { EditContext } from '../../kit/client.ts';
import { counts } from '../../kit/config/scopes.ts';
import type { ItemFile, ItemFiles } from '../../kit/items/item-files.ts';
import { type Config, flag } from '../config.ts';

export const VENDORS = ['claude', 'cursor'] as const;

/** One of Grok's settings for reading another client's files. */
export type Compat = [vendor: (typeof VENDORS)[number], part: 'agents' | 'rules' | 'skills'];

export function compatOff(config: Config, compat: Compat | undefined): Rule | null {
  const found = compat && flag(config, ['compat', ...compat], `GROK_${compat.join('_').toUpperCase()}_ENABLED`);
  if (!compat || found?.value !== false) return null;
  const { file, scope } = found;
  return { file, scope, text: scope === 'environment' ? file : `compat.${compat.join('.')} = false` };
}

/** Nearest first. */
export const projectFolders = ({ site, locations, trusted }: Config): string[] =>
  trusted && counts(site, 'project') ? locations.folders : [];

export const untrustedNote = ({ trusted, locations }: Config): string | undefined =>
  trusted
    ? undefined
    : `Grok does not trust ${locations.trustKey}, so it skips the project's own, and they are not listed.`;

export const expandHome = ({ site }: Config, path: string): string =>
  path.replace(/^~(?=$|[/\\])/, () => site.environment.home);

/** Grok skips a file that is not UTF-8. A byte order mark stays, and hides the front matter. */
export function readUtf8(
  { site }: Config,
  files: ItemFiles,
  file: string,
): (ItemFile & { hasMark?: boolean }) | undefined {
  const found = files.read(file);
  if (!found || found.text === null) return found;
  const contents = site.files.text(file);
  if (isUtf8Text(contents)) return { ...found, hasMark: contents.encoding === 'utf8-bom' };
  files.problems.push({
    kind: 'notice',
    file,
    message: 'Grok skips this file, since it is not UTF-8. Save it as that.',
  });
  return undefined;
}

/** Why a setting that only the user's file can hold, and that moves all of `group`, cannot make this change. */
export function obstacleTo(
  change: ItemChange,
  context: EditContext,
  setting: string,
  group: string[],
): string | undefined {
  if (context.scope !== 'user') return `Grok ignores ${setting} in a project's file. Use the user scope.`;
  const isAsked = (name: string): boolean =>
    context.items.some(
      (other) => other.item === change.item && other.name === name && other.enabled === change.enabled,
    );
  const others = group.filter((name) => name !== change.name && !isAsked(name));
  return others.length === 0
    ? undefined
    : `${setting} also switches ${formatList(others)}. Switch them ${change.enabled ? 'on' : 'off'} together.`;
}
