import MiniSearch, { type SearchOptions } from 'minisearch';
import { entriesOf, isString, stringsOf, valueAt } from '../base/json.ts';
import type { RawTool } from '../mcp/protocol/listing.ts';
import { descriptionOf } from '../mcp/protocol/mcp-tools.ts';
import { synonymsOf, termsOf } from './search-words.ts';

const MAX_HITS = 5;
const MAX_TERMS = 32;
/** How much a word counts in each part of a tool, and how much a synonym does beside the word itself. */
const WEIGHTS = { name: 2, description: 1, arguments: 0.5, details: 0.3 };
const SYNONYM = 0.6;

function partsOf(tool: RawTool): Record<keyof typeof WEIGHTS, string> {
  const fields = entriesOf(valueAt(tool.inputSchema, 'properties'));
  const title = tool.title ?? valueAt(tool.annotations, 'title');
  return {
    name: tool.name,
    description: [title, descriptionOf(tool)].filter(isString).join(' '),
    // A tool that does several things often names them only as the choices of an argument.
    arguments: fields.flatMap(([name, schema]) => [name, ...stringsOf(valueAt(schema, 'enum'))]).join(' '),
    details: stringsOf(fields.map(([, schema]) => valueAt(schema, 'description'))).join(' '),
  };
}

/** Ranks tools by BM25 over their names, descriptions and arguments. */
export function finderOf(tools: readonly RawTool[]): (query: string) => RawTool[] {
  const index = new MiniSearch({
    fields: Object.keys(WEIGHTS),
    tokenize: termsOf,
    searchOptions: { tokenize: (terms) => terms.split(' '), boost: WEIGHTS, combineWith: 'AND' },
  });
  index.addAll(tools.map((tool, id) => ({ id, ...partsOf(tool) })));

  /** Only a tool's best match counts, so that one word with many synonyms does not outweigh the others. */
  function scoresOf(term: string): Map<number, number> {
    const scores = new Map<number, number>();
    const add = (phrase: string, weight: number, options?: SearchOptions): void => {
      // MiniSearch multiplies a score by the number of words that matched.
      for (const { id, score, queryTerms } of index.search(phrase, options))
        scores.set(id, Math.max(scores.get(id) ?? 0, (weight * score) / queryTerms.length ** 2));
    };
    add(term, 1, { prefix: term.length > 2 });
    for (const synonym of synonymsOf(term)) add(synonym, SYNONYM);
    if (scores.size === 0 && term.length > 4) add(term, 1, { fuzzy: 0.2 });
    return scores;
  }

  return (query) => {
    const terms = termsOf(query).slice(0, MAX_TERMS);
    const phrases = terms.slice(1).map((term, at) => `${terms[at]} ${term}`);
    const asked = new Set([...terms, ...phrases.filter((phrase) => synonymsOf(phrase).length > 0)]);
    const matches = [...asked].map(scoresOf);
    const ranked = tools
      .map((tool, id) => {
        const scores = matches.flatMap((all) => all.get(id) ?? []);
        // A tool that answers to more of the words comes before one that has one of them often.
        return { tool, score: scores.length * scores.reduce((sum, score) => sum + score, 0) };
      })
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score);
    const named = tools.filter(({ name }) => name === query || name === query.trim());
    return [...new Set([...named, ...ranked.map(({ tool }) => tool)])].slice(0, MAX_HITS);
  };
}
