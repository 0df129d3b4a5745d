import { readFileSync } from 'node:fs';
import path from 'node:path';
import { finderOf } from '../electron/slim/finder.ts';
import { runScript } from './script.ts';
import { toolsIn } from './slim/tools-file.ts';

const FIRST = 3;

type Queries = Record<string, [query: string, tool: string][]>;

const sets: Record<'tuning' | 'later', Queries> = JSON.parse(
  readFileSync(new URL('slim/queries.json', import.meta.url), 'utf8'),
);
const NAMES = Object.keys(sets.tuning).map((server) => `${server}.json`);
const USAGE = `Use: npm run search-hits -- FILE…, each with a reply to tools/list, and named one of ${NAMES.join(', ')}.`;

/** The place of the right tool for each of a server's queries, from 1. A miss has no end of places before it. */
function placesIn(file: string, queries: Queries): number[] {
  const server = path.basename(file, '.json');
  const tools = toolsIn(file, USAGE);
  const find = finderOf(tools);
  return (queries[server] ?? []).map(([query, tool]) => {
    if (!tools.some(({ name }) => name === tool))
      throw new Error(`${file} has no tool ${tool}. Give the list of a release that has it.`);
    const hits = find(query).map(({ name }) => name);
    const place = hits.indexOf(tool) + 1 || Infinity;
    if (place > FIRST) console.log(`${server}: "${query}" wants ${tool}, and gets ${hits.join(', ') || 'nothing'}`);
    return place;
  });
}

await runScript(async (given) => {
  const files = given.filter((file) => NAMES.includes(path.basename(file)));
  if (files.length === 0) throw new Error(USAGE);
  for (const set of ['tuning', 'later'] as const) {
    const places = files.flatMap((file) => placesIn(file, sets[set]));
    const within = (most: number): number => places.filter((place) => place <= most).length;
    console.log(
      `Of ${places.length} ${set} queries, the right tool is first for ${within(1)}, and among the first ${FIRST} for ${within(FIRST)}.\n`,
    );
  }
});
