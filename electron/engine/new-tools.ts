// Where a client has no rule for tools that do not exist yet, Tare keeps a list of the known ones.
import path from 'node:path';
import type { NewToolsChange } from '../../shared/draft.ts';
import { SCOPES, type Scope, type Server, type ToolRef } from '../../shared/inventory.ts';
import { OWN_SEED, teamFilePath } from '../budget/team-file.ts';
import type { EditContext, EntryPlace, FileEdit, Way } from '../clients/client.ts';
import { counts } from '../clients/scopes.ts';
import { anyToolOf } from '../clients/ways.ts';
import { stringsOf, valueAt } from '../json.ts';
import type { Reading } from './engine.ts';

type Place = EntryPlace & Pick<FileEdit, 'seed' | 'reachesTeam'>;

function placeIn({ site, target }: Reading, scope: Scope, server: string): Place {
  const own = ['knownTools', target.client.id, server];
  if (scope === 'project') return { file: teamFilePath(site), path: own, seed: OWN_SEED, reachesTeam: true };
  const file = path.join(site.environment.dataDir, 'known-tools.json');
  return { file, path: scope === 'user' ? own : ['projects', site.project, ...own], seed: OWN_SEED };
}

function listsFor(reading: Reading, server: string): { place: Place; names: string[] }[] {
  if (reading.setup.rulesForNewTools) return [];
  return SCOPES.filter((scope) => counts(reading.site, scope)).flatMap((scope) => {
    const place = placeIn(reading, scope, server);
    const list = valueAt(reading.site.files.json(place.file).value, ...place.path);
    return Array.isArray(list) ? [{ place, names: stringsOf(list) }] : [];
  });
}

export function newToolsOf(
  reading: Reading,
  server: string,
  tools: readonly ToolRef[],
): Pick<Server, 'newTools' | 'arrived'> {
  const { setup } = reading;
  const lists = listsFor(reading, server).map(({ names }) => new Set(names));
  const arrived = tools.filter((tool) => lists.some((known) => !known.has(tool.name)) && !setup.verdict(tool).offBy);
  const closed = lists.length > 0 || (setup.rulesForNewTools && setup.verdict(anyToolOf(server)).offBy !== null);
  return { newTools: closed ? 'off' : 'on', arrived: arrived.map(({ name }) => name) };
}

/** Switching a new tool on is what settles that it may stay. */
export function acceptingEdits(reading: Reading, { server, name }: ToolRef): FileEdit[] {
  const lists = server === null ? [] : listsFor(reading, server);
  return lists
    .filter(({ names }) => !names.includes(name))
    .map(({ place }) => ({ ...place, op: 'add', value: name, inherited: true }));
}

export function knownToolsWays(
  reading: Reading,
  { name, enabled }: NewToolsChange,
  { scope, tools }: EditContext,
): Way[] {
  const lists = listsFor(reading, name);
  if (enabled) return [{ edits: lists.map(({ place }) => ({ ...place, op: 'delete' })) }];
  const place = placeIn(reading, scope, name);
  if (lists.some((list) => list.place.file === place.file)) return [{ edits: [] }];
  const value = tools.filter((tool) => tool.server === name).map((tool) => tool.name);
  const note = `${reading.target.client.title} has no rule for tools that do not exist yet, so new ones arrive on. Tare then drafts their denies, and tare check fails until that is settled.`;
  return [{ edits: [{ ...place, op: 'put', value }], note }];
}
