// A line of JSON, then every extract's events as they lie in memory. As JSON they took most of a cached reading.
import fs from 'node:fs';
import path from 'node:path';
import { isObject, isString, itemsOf, valueAt } from '../../base/json.ts';
import type { Extract } from '../../clients/kit/history/history.ts';
import { replaceOwnFile } from '../../files/own/own-files.ts';

/** Goes up whenever the format changes, or a reader takes something else from the same records. */
const VERSION = 3;
const NUMBER = Float64Array.BYTES_PER_ELEMENT;

export interface KeptExtract extends Extract {
  /** Its part's file and section. */
  key: string;
  signature: string;
}

/** `events` is how many numbers are its own. `names` has places in one list for all, since sessions repeat them. */
type Heading = Omit<KeptExtract, 'events' | 'names'> & { events: number; names: number[] };

const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && Number(value) >= 0;

function isHeading(value: unknown): value is Heading {
  if (!isObject(value)) return false;
  const { key, signature, events, folder, names, bookmark } = value;
  return (
    [key, signature, folder ?? ''].every(isString) &&
    Array.isArray(names) &&
    [events, valueAt(bookmark, 'offset') ?? 0].every(isCount)
  );
}

export const cacheFileOf = (dataDir: string, client: string): string =>
  path.join(dataDir, 'cache', 'usage', `${client}.bin`);

/** A cache that is missing or damaged costs only time. */
export function loadExtracts(file: string): Map<string, KeptExtract> {
  try {
    const bytes = fs.readFileSync(file);
    let offset = bytes.indexOf('\n') + 1;
    const head: unknown = JSON.parse(bytes.toString('utf8', 0, offset));
    const extracts = new Map<string, KeptExtract>();
    const allNames = itemsOf(valueAt(head, 'names')).filter(isString);
    const nameAt = (place: number): string => {
      const name = allNames[place];
      if (typeof name !== 'string') throw new Error('A name is missing.');
      return name;
    };
    for (const heading of itemsOf(valueAt(head, 'extracts')).filter(isHeading)) {
      const events = new Float64Array(bytes.buffer, bytes.byteOffset + offset, heading.events);
      extracts.set(heading.key, { ...heading, names: heading.names.map(nameAt), events });
      offset += events.byteLength;
    }
    return valueAt(head, 'version') === VERSION && offset === bytes.length ? extracts : new Map();
  } catch {
    return new Map();
  }
}

export function saveExtracts(file: string, extracts: readonly KeptExtract[]): void {
  const places = new Map<string, number>();
  const placeOf = (name: string): number => places.get(name) ?? places.set(name, places.size).size - 1;
  const headings = extracts.map(
    (extract): Heading => ({ ...extract, names: extract.names.map(placeOf), events: extract.events.length }),
  );
  const head = Buffer.from(JSON.stringify({ version: VERSION, names: [...places.keys()], extracts: headings }));
  const padding = Buffer.from('\n'.padStart(NUMBER - (head.length % NUMBER)));
  try {
    replaceOwnFile(file, (descriptor) =>
      fs.writevSync(descriptor, [head, padding, ...extracts.map(({ events }) => events)]),
    );
  } catch {
    // See `loadExtracts`.
  }
}
