import type { ItemChange } from '../../../../shared/changes/item.ts';
import { isString, valueAt } from '../../../base/json.ts';
import type { CandidateEdit, EditContext, FileEdit, ItemProvider } from '../../kit/client.ts';
import type { DeclaredItem } from '../../kit/item-source.ts';
import type { Config } from '../config.ts';
import { ENABLEMENT, type Extension, slashed } from '../extensions.ts';

const ONLY_PERSONAL = "Gemini CLI keeps an extension's switch in your own folder, and no project's file can hold it";

function itemOf({ site }: Config, { name, root, file, value }: Extension): DeclaredItem {
  const description = valueAt(value, 'description');
  return {
    name,
    summary: isString(description) ? description : '',
    source: { file, scope: 'plugin' },
    text: '',
    unrecorded: ['hooks', 'commands', 'policies'].filter((part) => site.files.exists(site.paths.join(root, part))),
  };
}

function candidates(
  config: Config,
  extension: Extension,
  { enabled }: ItemChange,
  context: EditContext,
): CandidateEdit[] | string {
  const isEverywhere = context.scope === 'user';
  if (!isEverywhere && !context.byDefault) return `${ONLY_PERSONAL}. Use the user scope.`;
  const { site, locations } = config;
  const place = { file: site.paths.join(locations.extensions, ENABLEMENT), path: [extension.name, 'overrides'] };
  const wanted = `${enabled ? '' : '!'}${isEverywhere ? '/' : slashed(site.project)}*`;
  const takingBack = extension.overrides
    .filter((value) => value.startsWith('!') === enabled && context.ownershipOf(place.file).item(place.path, value))
    .map((value): FileEdit => ({ ...place, op: 'drop', value }));
  const adding: FileEdit = { ...place, op: 'add', value: wanted };
  const note = isEverywhere || enabled ? undefined : `${ONLY_PERSONAL}. It is off in this folder, for you alone.`;
  // Being off in this folder says nothing of the others.
  const ways = isEverywhere && !enabled && takingBack.length === 0 ? [[adding]] : [takingBack, [...takingBack, adding]];
  return ways.map((edits) => ({ edits, scope: 'user', note }));
}

/** Extensions. */
export function plugins(config: Config): ItemProvider {
  const named = (name: string): Extension | undefined => config.installed.find((one) => one.name === name);
  return {
    kind: 'plugin',
    list: () => ({
      items: config.installed.filter((one) => named(one.name) === one).map((one) => itemOf(config, one)),
    }),
    offBy: (name) => named(name)?.offBy ?? null,
    candidates(change, context): CandidateEdit[] | string {
      const extension = named(change.name);
      return extension ? candidates(config, extension, change, context) : [];
    },
  };
}
