// One session's settings go onto the command line with `-c`. Only the keys that the profile changes do, and those hold names.
import { entriesOf, isObject, stringsOf, valueAt } from '../../base/json.ts';
import { sameJson } from '../../files/edits/edits.ts';
import { pairText } from '../../files/toml/value.ts';
import { cannotHold, Flags, RUNS_ELSEWHERE, SKIPS_FILES } from '../kit/config/flags.ts';
import { sessionVariable } from '../kit/config/invocation.ts';
import type { Command, Handover, Launcher, SessionSite } from '../kit/launcher.ts';
import { entryPath, readConfig } from './config.ts';
import { FLAGS, flagsOf, overridesIn } from './flags.ts';
import { projectFile } from './locations.ts';
import { DENIED } from './rules.ts';

type Override = [path: string[], value: unknown];

const HEADLESS = ['exec', 'e', 'review'];
const ATTACHING = ['agents', 'queue', 'remote-control'];
const RESUMING = ['resume', 'fork'];

/** `-c` cuts a key at every dot, so a table with such a key goes whole. */
function changed(before: unknown, after: unknown, path: string[] = []): Override[] {
  if (sameJson(before, after)) return [];
  const entries = entriesOf(after);
  if (!isObject(after) || entries.some(([key]) => /[.=]/.test(key))) return [[path, after]];
  return entries.flatMap(([key, value]) => changed(valueAt(before, key), value, [...path, key]));
}

const wordsOf = ([path, value]: Override): string[] => [
  '-c',
  `${path.join('.')}=${pairText(['value'], value).replace(/^value = /, '')}`,
];

/** The project's files that Codex will read if the person trusts the folder as the session starts. */
function awaitingTrust(site: SessionSite): string[] {
  const { trust, folders, layers } = readConfig(site);
  const files = trust === undefined ? folders.map((folder) => projectFile(site, folder)) : [];
  return files.filter((file) => site.files.exists(file) && !layers.some((layer) => layer.file === file));
}

/** A list replaces the one below it, so it has to hold what those files deny too. */
function keepingDenies(site: SessionSite, files: string[], [path, value]: Override): Override {
  if (path.at(-1) !== DENIED) return [path, value];
  const denied = files.flatMap((file) => stringsOf(valueAt(site.files.json(file).value, ...path)));
  return [path, [...new Set([...stringsOf(value), ...denied])]];
}

export const launcher: Launcher = {
  needsFiles: true,
  commandOf(args): Command {
    const flags = new Flags(args, FLAGS);
    const words = flags.operands.slice(0, 2).map(({ word }) => word);
    const [first = ''] = words;
    if (ATTACHING.includes(first)) throw cannotHold(first, RUNS_ELSEWHERE);
    flags.refuse(['remote', 'cloud'], RUNS_ELSEWHERE);
    flags.refuse(['ignore-user-config'], SKIPS_FILES);
    return {
      folder: flags.last('cd'),
      session: HEADLESS.includes(first) ? 'headless' : 'interactive',
      unpriced: [
        ...words.filter((word) => [...RESUMING, 'review'].includes(word)),
        ...flags.among(['add-dir', 'ignore-rules', 'image', 'local-provider', 'oss', 'output-schema', 'worktree']),
      ],
    };
  },
  ownSettings: (site) => JSON.stringify(overridesIn(flagsOf(site))),
  handover({ site, setup }): Handover {
    const [{ invocation }, flags, waiting] = [site, flagsOf(site), awaitingTrust(site)];
    const switches = changed(overridesIn(flags), site.files.json(invocation.file).value);
    // Codex gives a server only the variables that its entry names.
    const toGateways = setup.servers
      .filter(({ gateway, starts, plugin }) => gateway && starts && !plugin)
      .flatMap(({ name }) => changed({}, sessionVariable(invocation), entryPath(name, 'env')));
    const added = [...switches.map((one) => keepingDenies(site, waiting, one)), ...toGateways].flatMap(wordsOf);
    // Right after the person's own, so that they come last on the same side of a subcommand.
    const args = invocation.args.toSpliced(flags.named('config').at(-1)?.end ?? 0, 0, ...added);
    const [first = ''] = flags.operands.map(({ word }) => word);
    const isShared = ![...HEADLESS, 'app-server'].includes(first) && !flags.has('no-daemon');
    return {
      args: isShared ? ['--no-daemon', ...args] : args,
      variables: {},
      doubts: waiting.map(
        (file) =>
          `Codex has not been told to trust this folder. If you do so now, what ${file} adds is on for this session.`,
      ),
    };
  },
};
