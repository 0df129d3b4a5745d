// One session's settings go into a private file for `--settings`, of which Claude Code reads only the last.
import { TareError } from '../../base/errors.ts';
import { entriesOf, isObject, isString, type JsonObject } from '../../base/json.ts';
import { parseJsonc } from '../../files/jsonc/parse.ts';
import { cannotHold, Flags, RUNS_ELSEWHERE, SKIPS_FILES } from '../kit/config/flags.ts';
import { sessionVariable } from '../kit/config/invocation.ts';
import type { Command, Handover, Launcher } from '../kit/launcher.ts';
import { FLAGS, flagsOf, isInline } from './flags.ts';
import { voidingFlaw } from './settings-check.ts';

const ELSEWHERE = ['bg', 'background', 'cloud', 'desktop', 'environment', 'tmux'];
const ATTACHING = ['agents', 'attach', 'respawn'];
const UNPRICED = `add-dir agents append-system-prompt append-system-prompt-file bare brief chrome continue
  disable-slash-commands from-pr ide json-schema plugin-dir plugin-url resume safe-mode system-prompt system-prompt-file
  teleport tools worktree`.split(/\s+/);

/** A rule's `/path` starts at its settings file's folder, and has to mean the same from another. */
function anchored(settings: JsonObject, folder: string): JsonObject {
  if (!isObject(settings.permissions)) return settings;
  const root = folder
    .replaceAll('\\', '/')
    .replace(/^(\w):/, (_drive, letter: string) => `/${letter.toLowerCase()}`)
    .replace(/\/$/, '')
    .replace(/[[\]*?]/g, '\\$&');
  const moved = (rule: unknown): unknown =>
    isString(rule)
      ? rule.replace(/^(?:Read|Edit|Write|Glob|Grep|NotebookEdit)\((?=\/(?!\/))/, (head) => `${head}/${root}`)
      : rule;
  const lists = entriesOf(settings.permissions).map(([key, value]) => [
    key,
    Array.isArray(value) ? value.map(moved) : value,
  ]);
  return { ...settings, permissions: Object.fromEntries(lists) };
}

export const launcher: Launcher = {
  needsFiles: true,
  commandOf(args, hasTerminal): Command {
    const flags = new Flags(args, FLAGS);
    const [first = ''] = args;
    if (ATTACHING.includes(first)) throw cannotHold(first, RUNS_ELSEWHERE);
    flags.refuse(ELSEWHERE, RUNS_ELSEWHERE);
    flags.refuse(['setting-sources', 'restricted'], SKIPS_FILES);
    const session = flags.has('print') || !hasTerminal ? 'headless' : 'interactive';
    return { session, unpriced: flags.among(UNPRICED) };
  },
  ownSettings(site): string {
    const given = flagsOf(site).last('settings');
    if (given === undefined) return '{}';
    const file = isInline(given) ? undefined : site.paths.resolve(site.project, given);
    const { value, error, relaxed } = file ? site.files.json(file) : parseJsonc(given);
    // Claude Code would ignore all of it, and the profile's rules with it.
    const flaw = error?.cause ?? (relaxed ? `it has ${relaxed.cause}, which is not strict JSON` : voidingFlaw(value));
    if (flaw || !isObject(value))
      throw new TareError(
        'usage',
        `${file ?? '--settings'}: ${flaw ?? 'no settings are there'}. Mend that, and try again.`,
      );
    return JSON.stringify(file ? anchored(value, site.paths.dirname(file)) : value);
  },
  handover({ site }): Handover {
    const { invocation } = site;
    const own = flagsOf(site).named('settings');
    const rest = invocation.args.filter((_word, at) => !own.some(({ start, end }) => at >= start && at < end));
    // In the place of the person's own, since a list before that would otherwise take in the words after it.
    const args = rest.toSpliced(own[0]?.start ?? 0, 0, '--settings', invocation.file);
    return { args, variables: sessionVariable(invocation) };
  },
};
