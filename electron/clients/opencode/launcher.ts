// One session's settings go into the variable for an inline config, which its gateways inherit and read too.
import { TareError } from '../../base/errors.ts';
import { isObject } from '../../base/json.ts';
import { parseJsonc } from '../../files/jsonc/parse.ts';
import { cannotHold, RUNS_ELSEWHERE } from '../kit/config/flags.ts';
import type { Command, Handover, Launcher } from '../kit/launcher.ts';
import { flagsIn } from './flags.ts';
import { INLINE_CONFIG, majorOf } from './locations.ts';

/** They are a server themselves. */
const SERVING = ['serve', 'web', 'acp'];
const SUBCOMMANDS = ['run', 'mini', 'pr', ...SERVING];

export const launcher: Launcher = {
  needsFiles: false,
  commandOf(args): Command {
    const flags = flagsIn(args);
    const first = flags.operands[0]?.word;
    if (first === 'attach' || first === 'service') throw cannotHold(first, RUNS_ELSEWHERE);
    flags.refuse(['attach', 'server'], RUNS_ELSEWHERE);
    return {
      folder: SUBCOMMANDS.includes(first ?? '') ? flags.last('dir') : first,
      session: first === 'run' ? 'headless' : 'interactive',
      model: flags.last('model'),
      unpriced: flags.among(['continue', 'session', 'file', 'command']),
    };
  },
  ownSettings({ environment }): string {
    const text = environment.variables[INLINE_CONFIG]?.trim() || '{}';
    const { value, error } = parseJsonc(text);
    if (!error && isObject(value)) return text;
    const cause = error?.cause ?? 'it has to hold one object';
    throw new TareError('usage', `Tare cannot add to ${INLINE_CONFIG}: ${cause}. Mend that, and try again.`);
  },
  handover({ site: { invocation, files }, version }): Handover {
    const flags = flagsIn(invocation.args);
    const subcommand = flags.operands.slice(0, 1).find(({ word }) => SUBCOMMANDS.includes(word));
    // Release 2 otherwise hands the session to a background service, which never sees the variable.
    const isShared = majorOf(version) === 2 && !flags.has('standalone') && !SERVING.includes(subcommand?.word ?? '');
    return {
      args: invocation.args.toSpliced(subcommand ? subcommand.at + 1 : 0, 0, ...(isShared ? ['--standalone'] : [])),
      variables: { [INLINE_CONFIG]: files.text(invocation.file).text ?? undefined },
    };
  },
};
