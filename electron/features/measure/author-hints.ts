import { wordsOf } from '../../../shared/base/rows.ts';
import { formatPercent, formatTokens, plural } from '../../../shared/inventory/format.ts';
import { entriesOf, valueAt } from '../../base/json.ts';
import { keyOf } from '../../files/edits/edits.ts';
import type { RawTool } from '../../mcp/protocol/listing.ts';
import { descriptionOf } from '../../mcp/protocol/mcp-tools.ts';

const HEAVY_TOKENS = 200;
const HEAVY_SHARE = 0.4;
/** The shortest limit at which a known client cuts a description. */
const SAFE_DESCRIPTION = 2048;
const VAGUE = new Set(
  'get set list run do call execute query search find fetch create update delete data info tool action handle process request api item manage'.split(
    ' ',
  ),
);

type Count = (text: string) => number;

const definitionsOf = ({ inputSchema }: RawTool): unknown =>
  valueAt(inputSchema, '$defs') ?? valueAt(inputSchema, 'definitions');

function heavyPart(tool: RawTool, count: Count): string[] {
  const parts: [string, unknown][] = [
    ['Its description', tool.description],
    ['Its $defs', definitionsOf(tool)],
    ...entriesOf(valueAt(tool.inputSchema, 'properties')).map(([name, schema]): [string, unknown] => [
      `The parameter "${name}"`,
      schema,
    ]),
  ];
  const whole = count(keyOf({ name: tool.name, description: tool.description, inputSchema: tool.inputSchema }));
  if (whole < HEAVY_TOKENS) return [];
  return parts
    .map(([label, part]) => ({ label, tokens: count(keyOf(part)) }))
    .filter(({ tokens }) => tokens >= HEAVY_TOKENS && tokens >= whole * HEAVY_SHARE)
    .map(
      ({ label, tokens }) =>
        `${label} takes ${formatTokens(tokens)}, ${formatPercent(tokens, whole)} of the definition.`,
    );
}

function wording(tool: RawTool): string[] {
  const name = wordsOf(tool.name);
  const first = descriptionOf(tool).trim().split('\n', 1)[0] ?? '';
  const news = wordsOf(first).filter(
    (word) => word.length > 2 && !name.includes(word) && !name.includes(word.replace(/s$/, '')),
  );
  const empty = news.length === 0 && !/[^\p{ASCII}]/u.test(first);
  return [
    ...(empty ? ['Its first line says no more than its name, and a catalog shows only that line.'] : []),
    ...(name.length > 0 && name.every((word) => VAGUE.has(word))
      ? ['Its name is too vague to be picked from a list of names.']
      : []),
  ];
}

/**
 * What only a server's author can mend, for each of its tools.
 * `cutOf` says how the chosen client shortens one. Without it, the strictest known client is assumed.
 */
export function authorHints(
  tools: readonly RawTool[],
  count: Count,
  cutOf?: (tool: RawTool) => string | undefined,
): (tool: RawTool) => string[] {
  const repeats = new Map<string, number>();
  for (const block of tools.map(definitionsOf).filter(Boolean).map(keyOf))
    repeats.set(block, (repeats.get(block) ?? 0) + 1);
  return (tool) => {
    const block = keyOf(definitionsOf(tool));
    const others = (repeats.get(block) ?? 1) - 1;
    const { length } = descriptionOf(tool);
    const cut = cutOf
      ? cutOf(tool)
      : length > SAFE_DESCRIPTION && `some clients cut its description at ${SAFE_DESCRIPTION} characters`;
    return [
      ...heavyPart(tool, count),
      ...(others > 0
        ? [
            `The same $defs, ${formatTokens(count(block))}, are repeated in ${plural(others, 'other tool')}. Each needs only those that it refers to.`,
          ]
        : []),
      ...(cut ? [`The model does not get all ${length} characters: ${cut}.`] : []),
      ...wording(tool),
    ];
  };
}
