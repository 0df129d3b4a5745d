// Where in a file a new rule can go, and how it is spelled there.
import { entriesOf, isObject, isString, valueAt } from '../../base/json.ts';
import type { CandidateEdit, FileEdit } from '../kit/client.ts';
import type { Config } from './config.ts';
import { type Effect, WITHOUT_PATTERNS } from './config-check.ts';
import { aliasOf, keyFor, type Rules } from './rules.ts';

/** Effects by argument pattern, in order. */
export type Effects = [pattern: string, effect: Effect][];

export const DENIED: Effects = [['*', 'deny']];

function inArray(file: string, path: string[], action: string, effects: Effects): CandidateEdit {
  return {
    edits: effects.map(([resource, effect]) => ({ file, op: 'add', path, value: { action, resource, effect } })),
  };
}

/** `current` is what stands at `path`. `merging` writes an object, which release 1 merges with another file's patterns. */
function underKeys(
  file: string,
  path: string[],
  current: unknown,
  name: string,
  effects: Effects,
  merging: boolean,
): CandidateEdit[] {
  const spelledOut: FileEdit[] = isString(current) ? [{ file, op: 'expand', path, value: { '*': current } }] : [];
  const value =
    !merging && effects.length === 1 && effects[0]?.[0] === '*' ? effects[0][1] : Object.fromEntries(effects);
  const under = (key: string): FileEdit[] => [...spelledOut, { file, op: 'set', path: [...path, key], value }];
  const key = valueAt(current, name) === undefined ? keyFor(name) : name;
  const aliased: CandidateEdit = {
    edits: under(aliasOf(name)),
    note: `"${aliasOf(name)}" stands for ${name}. OpenCode takes the last rule that matches, and the plain key already has an earlier place.`,
  };
  // A person's rules for single arguments stay in the file, beneath a later key.
  const holdsPatterns = entriesOf(valueAt(current, key)).length > 0;
  // Release 1 does not start with patterns under some keys, and a team may use both releases.
  const takesNone = isObject(value) && WITHOUT_PATTERNS[1].includes(key);
  return holdsPatterns || takesNone ? [aliased] : [{ edits: under(key) }, aliased];
}

/** At the top of a file, or in one agent's block. */
export function placementsIn(
  { site, major }: Config,
  file: string,
  block: string[],
  name: string,
  effects: Effects,
  merging = false,
): CandidateEdit[] {
  const written = valueAt(site.files.json(file).value, ...block);
  const native = block[0] === 'agents' || (major === 2 && Array.isArray(valueAt(written, 'permissions')));
  return native
    ? [inArray(file, [...block, 'permissions'], name, effects)]
    : underKeys(file, [...block, 'permission'], valueAt(written, 'permission'), name, effects, merging);
}

/** Anywhere in a file, plainest first. */
export function placementsOf(
  config: Config,
  rules: Rules,
  file: string,
  name: string,
  effects: Effects,
): CandidateEdit[] {
  const hasPatterns = rules.written([name]).some((rule) => rule.pattern !== '*' && rule.file !== file);
  const top = placementsIn(config, file, [], name, effects, config.major === 1 && effects !== DENIED && hasPatterns);
  const agentDecides = rules.matching(name).some((rule) => /^(?:agents?|mode)$/.test(rule.path[0] ?? ''));
  if (!agentDecides) return top;
  const { value } = config.site.files.json(file);
  const blocks = ['agents', 'mode'].filter((key) => valueAt(value, key, rules.agent) !== undefined);
  // A deny also goes at the top, where it holds for the other agents.
  const forOthers = effects === DENIED ? (top[0]?.edits ?? []) : [];
  return [
    ...top,
    ...[...blocks, 'agent']
      .flatMap((key) => placementsIn(config, file, [key, rules.agent], name, effects))
      .map((candidate) => ({ ...candidate, edits: [...forOthers, ...candidate.edits] })),
  ];
}
