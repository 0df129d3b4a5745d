// Where a client keeps a person's start-up hooks. Those that have any share one layout: `hooks.SessionStart` lists groups.
import type { GuardMode, GuardState } from '../../../shared/inventory/guard.ts';
import type { Rule } from '../../../shared/inventory/inventory.ts';
import type { Environment } from '../../base/environment.ts';
import { itemsOf, type JsonObject, valueAt } from '../../base/json.ts';
import type { ConfigFiles } from '../../files/config-files.ts';
import { LAUNCHER_FOLDER, launcherFile } from '../../slim/entry/launcher.ts';
import { guardModeOf } from './guard-command.ts';

export const START_HOOKS = ['hooks', 'SessionStart'];

/** In seconds. Tare ends itself before that. */
export const GUARD_TIMEOUT = 15;

export interface GuardPlace {
  /** The person's own files that may hold it. It is added to the first. */
  files: [string, ...string[]];
  groupOf(command: string): JsonObject;
  /** What keeps the client from running the person's hooks here. */
  silencedBy: Rule | null;
  /** For the review: what else it takes before the hook runs. */
  note?: string;
  /** False where nobody would see the line, as in a headless session. `input` is what the client gives a hook. */
  showsLine?(input: () => unknown): boolean;
}

export interface GuardGroup {
  file: string;
  group: unknown;
  mode: GuardMode;
  /** It holds another hook too. */
  isShared: boolean;
}

interface Look {
  files: ConfigFiles;
  environment: Environment;
}

export function guardGroupsIn({ files, environment }: Look, place: GuardPlace): GuardGroup[] {
  return place.files.flatMap((file) =>
    itemsOf(valueAt(files.json(file).value, ...START_HOOKS)).flatMap((group) => {
      const modes = itemsOf(valueAt(group, 'hooks')).map((entry) => guardModeOf(entry, environment.platform));
      const mode = modes.find(Boolean);
      return mode ? [{ file, group, mode, isShared: modes.includes(undefined) }] : [];
    }),
  );
}

export function guardStateOf(look: Look, place: GuardPlace): GuardState {
  const groups = guardGroupsIn(look, place);
  const { mode = 'off', file = place.files[0] } = groups.find(({ mode }) => mode === 'refreshing') ?? groups[0] ?? {};
  const rule = place.silencedBy;
  const everywhere = rule?.scope !== 'project' && rule?.scope !== 'local';
  const needsLauncher = groups.some(({ group }) => JSON.stringify(group).includes(LAUNCHER_FOLDER));
  const lacksLauncher = needsLauncher && !look.files.exists(launcherFile(look.environment));
  return { mode, file, lacksLauncher, silencedBy: rule && { text: rule.text, file: rule.file, everywhere } };
}
