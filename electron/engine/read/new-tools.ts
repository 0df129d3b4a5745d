// Where a client has no rule for tools that do not exist yet, Tare keeps a list of the known ones.
import path from 'node:path';
import { type Problem, SCOPES, type Scope, type Server, type ToolRef } from '../../../shared/inventory/inventory.ts';
import { isObject, isString, valueAt } from '../../base/json.ts';
import type { EntryPlace, FileEdit } from '../../clients/kit/client.ts';
import { counts } from '../../clients/kit/config/scopes.ts';
import { anyToolOf } from '../../clients/kit/rules/candidates.ts';
import { namesIn } from '../../clients/kit/rules/rule-index.ts';
import { OWN_SEED, teamFilePath } from '../stores/team-file.ts';
import type { Reading } from './engine.ts';

export type Place = EntryPlace & Pick<FileEdit, 'seed' | 'reachesTeam'>;

export function placeIn({ site, target }: Reading, scope: Scope, server: string): Place {
  const own = ['knownTools', target.client.id, server];
  if (scope === 'project') return { file: teamFilePath(site), path: own, seed: OWN_SEED, reachesTeam: true };
  const file = path.join(site.environment.dataDir, 'known-tools.json');
  return { file, path: scope === 'user' ? own : ['projects', site.project, ...own], seed: OWN_SEED };
}

/** Why the lists in this file cannot be known, if so. Such a file is never taken for one without lists. */
export function damageOf({ site }: Reading, { file, path: keys }: Place): Problem | undefined {
  const { exists, value, error } = site.files.json(file);
  const misfits = (_key: string, index: number): boolean => {
    const found = valueAt(value, ...keys.slice(0, index + 1));
    const fits = index < keys.length - 1 ? isObject(found) : Array.isArray(found) && found.every(isString);
    return found !== undefined && !fits;
  };
  const misfit = keys.findIndex(misfits);
  const cause =
    error?.cause ??
    (exists && value === undefined ? 'it is empty' : undefined) ??
    (Number(valueAt(value, 'version')) > OWN_SEED.version ? 'it was written by a newer Tare' : undefined) ??
    (misfit === -1 ? undefined : `"${keys.slice(0, misfit + 1).join('.')}" is not as Tare writes it`);
  if (cause === undefined) return undefined;
  const message = `Tare cannot read which tools are known (${cause}), so it cannot tell whether new ones have arrived. Mend the file, or move it away and switch new tools off again.`;
  return { kind: 'damaged', file, line: error?.line, column: error?.column, message };
}

export function placesFor(reading: Reading, server: string): Place[] {
  const { site, setup } = reading;
  return SCOPES.filter((scope) => counts(site, scope) && !setup.rulesForNewTools.includes(scope)).map((scope) =>
    placeIn(reading, scope, server),
  );
}

/** One problem for each file that could hold a list for a server that starts, and cannot be read. */
export function damagedLists(reading: Reading): Problem[] {
  const places = reading.setup.servers.filter(({ starts }) => starts).flatMap(({ name }) => placesFor(reading, name));
  const problems = places.flatMap((place) => damageOf(reading, place) ?? []);
  return [...new Map(problems.map((problem) => [problem.file, problem])).values()];
}

export function listsFor(reading: Reading, server: string): { place: Place; names: ReadonlySet<string> }[] {
  return placesFor(reading, server).flatMap((place) => {
    const list = valueAt(reading.site.files.json(place.file).value, ...place.path);
    return Array.isArray(list) ? [{ place, names: namesIn(list) }] : [];
  });
}

export function hasListIn(reading: Reading, scope: Scope, server: string): boolean {
  const { file, path: keys } = placeIn(reading, scope, server);
  return Array.isArray(valueAt(reading.site.files.json(file).value, ...keys));
}

export function newToolsOf(
  reading: Reading,
  server: string,
  tools: readonly ToolRef[],
): Pick<Server, 'newTools' | 'arrived'> {
  const { setup } = reading;
  const lists = listsFor(reading, server).map(({ names }) => names);
  const arrived = tools.filter((tool) => lists.some((known) => !known.has(tool.name)) && !setup.verdict(tool).offBy);
  const closed =
    lists.length > 0 || (setup.rulesForNewTools.length > 0 && setup.verdict(anyToolOf(server)).offBy !== null);
  return { newTools: closed ? 'off' : 'on', arrived: arrived.map(({ name }) => name) };
}

/** Switching a new tool on is what settles that it may stay. */
export function acceptingEdits(reading: Reading, { server, name }: ToolRef): FileEdit[] {
  const lists = server === null ? [] : listsFor(reading, server);
  return lists
    .filter(({ names }) => !names.has(name))
    .map(({ place }) => ({ ...place, op: 'add', value: name, inherited: true }));
}
