// What an entry of the journal is about, and which other entries it therefore stands or falls with.
import { type Change, kindOf } from '../../../shared/changes/change.ts';
import type { Scope } from '../../../shared/inventory/inventory.ts';
import { groupedBy } from '../../base/collections.ts';
import { realPathOf } from '../../files/config-files.ts';
import { type Edit, isJsonEdit, keyOf } from '../../files/edits/edits.ts';
import type { Entry, FileRecord, Topic } from '../../files/journal.ts';
import type { Target } from '../read/target.ts';

export const SERVER_SWITCH = 'switch';

/** A kind that is not named here bears on all of its server, so that a new one errs towards a refusal. */
function settingOf(change: Change, { client }: Target): string | undefined {
  const { server } = kindOf(change).subjects(change);
  if (server === undefined) return keyOf([client.id, kindOf(change).id(change)]);
  if (change.kind === 'server') return SERVER_SWITCH;
  return change.kind === 'entry' && change.action === 'change' && change.was === change.scope ? 'entry' : undefined;
}

export function topicOf(change: Change, target: Target, scope: Scope): Topic {
  const project = (change.scope ?? scope) === 'user' ? null : (change.project ?? target.project);
  return { ...kindOf(change).subjects(change), setting: settingOf(change, target), project };
}

export const topicsIn = ({ about }: Entry): Topic[] => about?.topics ?? [];

export const clientsIn = ({ client, about }: Entry): string[] => [
  client,
  ...(about?.clients ?? []).map((other) => other.client),
];

export const isWholeServer = ({ server, tool, setting }: Topic): boolean =>
  server !== undefined && tool === undefined && setting === undefined;

function shareTopic(one: Entry, other: Entry): boolean {
  const nameOf = ({ server, tool, setting }: Topic): string => keyOf({ server, tool, setting });
  const [byName, byServer] = [groupedBy(topicsIn(one), nameOf), groupedBy(topicsIn(one), ({ server }) => server)];
  const sharesClient = clientsIn(one).some((client) => clientsIn(other).includes(client));
  return topicsIn(other).some((topic) => {
    if (topic.server !== undefined && !sharesClient) return false;
    const alike = isWholeServer(topic)
      ? byServer.get(topic.server)
      : [topic, { server: topic.server, project: null }].flatMap((wanted) => byName.get(nameOf(wanted)) ?? []);
    return alike?.some(({ project }) => project === null || topic.project === null || project === topic.project);
  });
}

/** A line that keeps a file out of git comes and goes with that file, whichever entry makes or deletes it. */
export const isCompanion = ({ inverse }: FileRecord): boolean =>
  inverse.length > 0 && inverse.every(({ op }) => op === 'add-line' || op === 'drop-line');

/** The ways to what an edit writes. An item is a place of its own. */
function placesOf(edit: Edit, { id }: Entry): unknown[][] {
  if (!isJsonEdit(edit)) return [[]];
  const { path } = edit;
  if (edit.op === 'add' || edit.op === 'drop') return [[...path, { item: edit.value }]];
  if (edit.op === 'names') {
    const [from, to] = [new Set(edit.from), new Set(edit.to)];
    return [...from, ...to].filter((item) => from.has(item) !== to.has(item)).map((item) => [...path, { item }]);
  }
  // Two edits among arguments are merged or refused as they are planned, and spelling out a shorthand changes no meaning.
  const sharesItsPlace = edit.op === 'items' || edit.op === 'lead' || edit.op === 'expand';
  return [sharesItsPlace ? [...path, { id }] : [...path]];
}

function placesIn(entry: Entry): unknown[][] {
  return entry.files
    .filter((record) => !isCompanion(record))
    .flatMap(({ path, inverse }) => {
      const file = realPathOf(path);
      return inverse.flatMap((edit) => placesOf(edit, entry)).map((place) => [file, ...place]);
    });
}

const waysTo = (place: unknown[]): string[] => place.map((_key, index) => keyOf(place.slice(0, index + 1)));

/** Those of `others` that are about the same thing as this entry, or wrote in, at or around a place that it wrote. */
export function relatedTo(entry: Entry, others: readonly Entry[]): Entry[] {
  const places = placesIn(entry);
  const [written, around] = [new Set(places.map(keyOf)), new Set(places.flatMap(waysTo))];
  const meets = (place: unknown[]): boolean =>
    around.has(keyOf(place)) || waysTo(place).some((way) => written.has(way));
  return others.filter((other) => other !== entry && (shareTopic(entry, other) || placesIn(other).some(meets)));
}
