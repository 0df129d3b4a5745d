// What tells each client where its files are. The gateway has to go by the same values to find the same rules.
import { findsFiles } from '../../../slim/entry/variables.ts';

interface Homing {
  /** Its own variables that move its files, or hold rules. */
  moves?: RegExp;
  /** What it sets for every server. The first shows that it started a program. */
  sets?: readonly string[];
  /** Those that it keeps from a server whose entry does not ask for them. It passes over one that is not set. */
  withholds?: readonly string[];
  /** Where its settings can give a server other values than it went by itself: the variable that names its folder. */
  settingsMove?: string;
}

const HOMING = new Map<string, Homing>([
  [
    'claude-code',
    {
      moves: /^CLAUDE_(?:CONFIG_DIR|PROJECT_DIR|CODE_PLUGIN_CACHE_DIR)$/,
      sets: ['CLAUDECODE', 'CLAUDE_PROJECT_DIR'],
      settingsMove: 'CLAUDE_CONFIG_DIR',
    },
  ],
  ['opencode', { moves: /^OPENCODE_(?:CONFIG\w*|PERMISSION|DISABLE_PROJECT_CONFIG)$/ }],
  ['codex', { moves: /^CODEX_HOME$/, withholds: ['CODEX_HOME', 'TARE_HOME', 'TARE_SYSTEM_DIR', 'XDG_DATA_HOME'] }],
  ['grok', { moves: /^GROK_(?:HOME|FOLDER_TRUST|\w+_ENABLED)$/ }],
  ['gemini', { moves: /^GEMINI_(?:CLI_\w+|RESTRICTED_MODE)$/, sets: ['GEMINI_CLI'] }],
  ['vscode', { moves: /^COPILOT_HOME$/ }],
]);

export const homingOf = (client: string): Homing => HOMING.get(client) ?? {};

/** Whether another value of this variable would have the gateway read other files than the client did. */
export const movesHome = (client: string, name: string): boolean =>
  findsFiles(name) || (homingOf(client).moves?.test(name) ?? false);
