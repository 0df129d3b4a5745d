import { formatCount } from '../../../shared/inventory/format.ts';
import { entriesOf, isString, type JsonObject, valueAt } from '../../base/json.ts';
import { READER_ARGUMENTS } from '../../slim/result-reader.ts';
import { CLIENTS_ARGUMENTS, errorResult, textResult } from '../../slim/route.ts';
import { type Kept, MOST_KEPT } from './kept.ts';
import { type Limit, whole } from './limit.ts';

/** In characters: the longest text to find, and the most of its line that is given before it. */
const LONGEST_FIND = 200;
const LEAD = 80;

/** The start of the line that next has this text, in any case. */
function placeOf(text: string, find: string, from: number): number | undefined {
  const pattern = new RegExp(find.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'gi');
  pattern.lastIndex = from;
  const at = pattern.exec(text)?.index;
  if (at === undefined) return undefined;
  const earliest = Math.max(from, at - LEAD);
  return earliest + text.slice(earliest, at).lastIndexOf('\n') + 1;
}

function partOf(text: string, start: number, limit: Limit): string {
  const partTo = (size: number): string => {
    const end = whole(text, start + size);
    const next = end < text.length ? `Go on with from ${end}.` : 'That is the end.';
    return `${text.slice(start, end)}\n[Characters ${start} to ${end} of ${text.length}. ${next}]`;
  };
  return partTo(limit.largest(text.length - start, partTo) ?? 0);
}

/** The answer to a call of the reader, which is within the limit itself. */
export function readKept(args: unknown, kept: Kept, limit: Limit): JsonObject {
  const [id, given, find] = [valueAt(args, 'id'), valueAt(args, 'from') ?? 0, valueAt(args, 'find') ?? ''];
  const isKnown = (name: string): boolean => Object.hasOwn(READER_ARGUMENTS, name) || CLIENTS_ARGUMENTS.includes(name);
  if (!isString(id) || !entriesOf(args).every(([name]) => isKnown(name)))
    return errorResult('Give "id", from the note in the result that was cut, and nothing else but "from" or "find".');
  const text = kept.get(id);
  if (text === undefined)
    return errorResult(
      `No result has that id. Only the latest ${formatCount(MOST_KEPT)} characters are kept, and none once the server restarts. Make the first call again, if that is safe.`,
    );
  const from = isString(given) ? Number(given) : given;
  if (typeof from !== 'number' || !Number.isInteger(from) || from < 0 || from >= text.length)
    return errorResult(`"from" must be a whole number from 0 to ${text.length - 1}.`);
  if (!isString(find) || find.length > LONGEST_FIND)
    return errorResult(`"find" must be a text of at most ${LONGEST_FIND} characters.`);
  const start = placeOf(text, find, from);
  if (start === undefined) return textResult(`[That text is nowhere from character ${from} on.]`);
  return textResult(partOf(text, whole(text, start), limit));
}
