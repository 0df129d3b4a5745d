// What Claude Code's command line adds to its files.
import { once } from '../../../shared/base/once.ts';
import { parseJsonc } from '../../files/jsonc/parse.ts';
import type { Site } from '../kit/client.ts';
import { Flags, type FlagTable } from '../kit/config/flags.ts';
import type { Layer } from '../kit/config/layers.ts';

const DENYING = ['disallowedTools', 'disallowed-tools'];
const ALLOWING = ['allowedTools', 'allowed-tools'];

export const FLAGS: FlagTable = {
  valued: ['settings', 'model', 'agent', 'agents', 'permission-mode', 'system-prompt', 'append-system-prompt', 'name'],
  lists: [...DENYING, ...ALLOWING, 'mcp-config'],
  letters: { p: 'print', c: 'continue', r: 'resume', w: 'worktree', n: 'name' },
};

export const flagsOf = once(({ invocation }: Site): Flags => new Flags(invocation?.args ?? [], FLAGS));

/** Commas and spaces part them, but not within brackets. */
const rulesIn = (words: string[]): string[] => words.flatMap((word) => word.match(/(?:\([^)]*\)|[^\s,(])+/g) ?? []);

/** What `--settings` gives, then the flags that stand for a setting. Only managed files come after them. */
export function flagLayers(site: Site): Layer[] {
  if (!site.invocation) return [];
  const [{ file }, flags] = [site.invocation, flagsOf(site)];
  const permissions = {
    deny: rulesIn(flags.values(...DENYING)),
    allow: rulesIn(flags.values(...ALLOWING)),
    defaultMode: flags.has('dangerously-skip-permissions') ? 'bypassPermissions' : flags.last('permission-mode'),
  };
  return [site.files.json(file).value, { permissions, agent: flags.last('agent') }].map((value) => ({
    file,
    scope: 'user',
    value,
  }));
}

export const isInline = (given: string): boolean => given.trimStart().startsWith('{');

/** Each `--mcp-config`, highest priority first. */
export function flagServers(site: Site): Layer[] {
  return flagsOf(site)
    .values('mcp-config')
    .map((given): Layer => {
      if (isInline(given)) return { file: '--mcp-config', scope: 'environment', value: parseJsonc(given).value };
      const file = site.paths.resolve(site.project, given);
      return { file, scope: 'user', value: site.files.json(file).value };
    })
    .reverse();
}
