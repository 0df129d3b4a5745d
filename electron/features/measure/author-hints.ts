// What only a server's author can mend in one tool.
import { wordsOf } from '../../../shared/base/rows.ts';
import { formatPercent, formatTokens, plural } from '../../../shared/inventory/format.ts';
import { groupedBy } from '../../base/collections.ts';
import { entriesOf, isString, valueAt } from '../../base/json.ts';
import { keyOf } from '../../files/edits/edits.ts';
import type { RawTool } from '../../mcp/protocol/listing.ts';
import { descriptionOf } from '../../mcp/protocol/mcp-tools.ts';
import { trimSchema } from '../../slim/schemas/trim.ts';
import type { Treatment } from './client-price.ts';
import { type Count, loadedTokens, sumOf } from './tool-sizes.ts';

const HEAVY_TOKENS = 200;
const HEAVY_SHARE = 0.4;
/** What a heavy part is taken to be cut to. */
export const LEAN_TOKENS = 100;
/** Fewer tools, or a shorter text, would not be worth a line in the instructions. */
const REPEATED = { tools: 3, characters: 40 };
const VAGUE = new Set(
  'get set list run do call execute query search find fetch create update delete data info tool action handle process request api item manage'.split(
    ' ',
  ),
);

export type Cause =
  | 'heavy-description'
  | 'heavy-definitions'
  | 'heavy-parameter'
  | 'unused-definitions'
  | 'idle-keywords'
  | 'repeated-text'
  | 'empty-first-line'
  | 'vague-name';

export interface Hint {
  cause: Cause;
  text: string;
  /** In loaded tokens. No token is in two hints. */
  saves: number;
  parameter?: string;
}

/** A tool beside its siblings. */
interface Subject {
  tool: RawTool;
  /** Its input schema less all that changes nothing. */
  trimmed: unknown;
  count: Count;
  /** The tools that have this very text or `$defs`. */
  sharing(text: string): readonly RawTool[];
}

const definitionsIn = (schema: unknown): unknown => valueAt(schema, '$defs') ?? valueAt(schema, 'definitions');
const parametersIn = (schema: unknown): [string, unknown][] => entriesOf(valueAt(schema, 'properties'));
const sizeOf = (part: unknown, count: Count): number => (part === undefined ? 0 : count(keyOf(part)));

function sentencesIn(text: unknown): string[] {
  const sentences = isString(text) ? text.split(/(?<=[.!?])\s|\n/).map((sentence) => sentence.trim()) : [];
  return [...new Set(sentences.filter(({ length }) => length >= REPEATED.characters))];
}

const textsOf = ({ description, inputSchema }: RawTool): string[] => [
  ...new Set(
    [description, ...parametersIn(inputSchema).map(([, one]) => valueAt(one, 'description'))].flatMap(sentencesIn),
  ),
];

/** One copy has to stay, so the first tool that has a sentence saves nothing by it. */
function repeatedTokens(texts: readonly string[], { tool, sharing, count }: Subject): number {
  const spare = texts.filter((text) => sharing(text).length >= REPEATED.tools && sharing(text)[0] !== tool);
  return sumOf(spare.map((text) => count(text)));
}

function heavyParts(subject: Subject): Hint[] {
  const { tool, trimmed, count } = subject;
  const whole = loadedTokens(tool, count);
  if (whole < HEAVY_TOKENS) return [];
  const heavy = (cause: Cause, label: string, part: unknown, left: unknown, text?: unknown): Hint[] => {
    const tokens = sizeOf(part, count);
    if (tokens < HEAVY_TOKENS || tokens < whole * HEAVY_SHARE) return [];
    const saves = Math.max(0, sizeOf(left, count) - repeatedTokens(sentencesIn(text), subject) - LEAN_TOKENS);
    return [
      {
        cause,
        saves,
        text: `${label} takes ${formatTokens(tokens)}, ${formatPercent(tokens, whole)} of the definition.`,
      },
    ];
  };
  const { description, inputSchema } = tool;
  return [
    ...heavy('heavy-description', 'Its description', description, description, description),
    ...heavy('heavy-definitions', 'Its $defs', definitionsIn(inputSchema), definitionsIn(trimmed)),
    ...parametersIn(inputSchema).flatMap(([parameter, schema]) => {
      const [left, text] = [valueAt(trimmed, 'properties', parameter), valueAt(schema, 'description')];
      const hints = heavy('heavy-parameter', `The parameter "${parameter}"`, schema, left, text);
      return hints.map((hint) => ({ ...hint, parameter }));
    }),
  ];
}

function deadWeight({ tool: { inputSchema }, trimmed, count, sharing }: Subject): Hint[] {
  const saves = sizeOf(inputSchema, count) - sizeOf(trimmed, count);
  if (saves <= 0) return [];
  const [all, used] = [definitionsIn(inputSchema), definitionsIn(trimmed)];
  if (entriesOf(used).length === entriesOf(all).length) {
    const text = `Its schema has ${formatTokens(saves)} in $schema or in titles that repeat a name, which change nothing.`;
    return [{ cause: 'idle-keywords', text, saves }];
  }
  const others = sharing(keyOf(all)).length - 1;
  const text =
    others > 0
      ? `The same $defs, ${formatTokens(sizeOf(all, count))}, are repeated in ${plural(others, 'other tool')}. Each needs only those that it refers to.`
      : `Its $defs hold ${formatTokens(sizeOf(all, count) - sizeOf(used, count))} that it never refers to.`;
  return [{ cause: 'unused-definitions', text, saves }];
}

function repeatedText(subject: Subject): Hint[] {
  const texts = textsOf(subject.tool).filter((text) => subject.sharing(text).length >= REPEATED.tools);
  if (texts.length === 0) return [];
  const tokens = sumOf(texts.map((text) => subject.count(text)));
  const text = `Other tools have ${formatTokens(tokens)} of its text word for word. The server's instructions could say that once.`;
  return [{ cause: 'repeated-text', text, saves: repeatedTokens(texts, subject) }];
}

function wording(tool: RawTool): Hint[] {
  const name = wordsOf(tool.name);
  const first = descriptionOf(tool).trim().split('\n', 1)[0] ?? '';
  const news = wordsOf(first).filter(
    (word) => word.length > 2 && !name.includes(word) && !name.includes(word.replace(/s$/, '')),
  );
  const hints: Hint[] = [];
  if (news.length === 0 && !/[^\p{ASCII}]/u.test(first)) {
    const text = 'Its first line says no more than its name, and a catalog shows only that line.';
    hints.push({ cause: 'empty-first-line', text, saves: 0 });
  }
  if (name.length > 0 && name.every((word) => VAGUE.has(word)))
    hints.push({ cause: 'vague-name', text: 'Its name is too vague to be picked from a list of names.', saves: 0 });
  return hints;
}

export function treatmentHint(client: string, { kind, detail }: Treatment): string {
  if (kind === 'renamed') return `${client} renames it to ${detail}.`;
  return kind === 'cut' ? `${client} does not send all of it: ${detail}.` : `${client} drops it: ${detail}.`;
}

/** Gives the hints for any one of a server's tools. */
export function authorHints(tools: readonly RawTool[], count: Count): (tool: RawTool) => Hint[] {
  const uses = tools.flatMap((tool) =>
    [keyOf(definitionsIn(tool.inputSchema)), ...textsOf(tool)].map((text) => ({ text, tool })),
  );
  const users = new Map(
    [...groupedBy(uses, ({ text }) => text)].map(([text, own]) => [text, own.map(({ tool }) => tool)]),
  );
  return (tool) => {
    const trimmed = trimSchema(tool.inputSchema, tool.name);
    const subject: Subject = { tool, trimmed, count, sharing: (text) => users.get(text) ?? [] };
    return [...heavyParts(subject), ...deadWeight(subject), ...repeatedText(subject), ...wording(tool)];
  };
}
