// The command that a client's config holds for Tare's start-up hook.
import { GUARD_MODES, type GuardMode } from '../../../shared/inventory/guard.ts';
import { valueAt } from '../../base/json.ts';
import { scriptName } from '../../base/runtime/start-script.ts';
import { BARE_COMMAND, LAUNCHER_FOLDER } from '../../slim/entry/launcher.ts';

type Running = Exclude<GuardMode, 'off'>;

const wordsOf = (client: string, mode: Running): string =>
  `hook run --client ${client}${mode === 'refreshing' ? ' --refresh' : ''}`;

/**
 * The shell finds the home folder, so no path has to be quoted, and the line suits every machine that shares the file.
 * It succeeds even where Tare has gone. On Windows it means the same in cmd, PowerShell and Git Bash.
 */
export function guardCommand(platform: NodeJS.Platform, client: string, mode: Running): string {
  const [launcher, words] = [`${LAUNCHER_FOLDER}/${scriptName(platform)}`, wordsOf(client, mode)];
  if (platform !== 'win32') return `~/${launcher} ${words} 2>/dev/null || true`;
  const program = `(Join-Path ([Environment]::GetFolderPath('UserProfile')) '${launcher}')`;
  return `powershell -NoProfile -Command "try { & ${program} ${words} } catch {}; exit 0"`;
}

/** Undefined for any hook but Tare's own. Only the very command counts, since a word more could add to the request. */
export function guardModeOf(entry: unknown, platform: NodeJS.Platform): Running | undefined {
  const command = valueAt(entry, 'command');
  const client = /hook run --client ([\w-]+)/.exec(String(command))?.[1];
  if (client === undefined || valueAt(entry, 'args') !== undefined) return undefined;
  return GUARD_MODES.filter((mode) => mode !== 'off').find(
    (mode) =>
      command === guardCommand(platform, client, mode) || command === `${BARE_COMMAND} ${wordsOf(client, mode)}`,
  );
}

/** It adds nothing to the request, so it is no item. A file that is shared between systems may hold either command. */
export const isGuard = (entry: unknown): boolean =>
  guardModeOf(entry, 'linux') !== undefined || guardModeOf(entry, 'win32') !== undefined;
