import { GUARD_TIMEOUT, type GuardPlace } from '../kit/guard-place.ts';
import type { Config } from './config.ts';
import { hooksOffBy } from './items/hooks.ts';

/** Grok and Cursor also run the hooks in Claude Code's settings, and set one of these. */
const BORROWERS = ['GROK_HOOK_EVENT', 'CURSOR_PROJECT_DIR'];

export function guardPlace(config: Config): GuardPlace {
  const { variables } = config.site.environment;
  const file = config.locations.userSettings;
  const isHeadless = variables.CLAUDE_CODE_SESSION_ATTENDED === '0' || variables.CLAUDE_CODE_ENTRYPOINT === 'sdk-cli';
  return {
    files: [file],
    groupOf: (command) => ({ matcher: 'startup', hooks: [{ type: 'command', command, timeout: GUARD_TIMEOUT }] }),
    silencedBy: hooksOffBy(config, { source: { file, scope: 'user' } }),
    showsLine: () => !isHeadless && !BORROWERS.some((name) => variables[name]),
  };
}
