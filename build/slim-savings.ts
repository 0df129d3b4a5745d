import path from 'node:path';
import { parseArgs } from 'node:util';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import type { RawTool } from '../electron/mcp/protocol/listing.ts';
import { descriptionOf, inSdkOrder } from '../electron/mcp/protocol/mcp-tools.ts';
import { runScript } from './script.ts';
import { presentIn, unreachable } from './slim/reach.ts';
import { toolsIn } from './slim/tools-file.ts';

const MODES = ['off', 'trim', 'brief', 'group', 'search'] as const;
const LARGE = 24;
const USAGE = 'Use: npm run savings -- [--as claude-code|opencode|raw] FILE…, each with a reply to tools/list.';

type Shape = (server: string, tool: RawTool) => unknown;

const SHAPES: Record<string, Shape> = {
  'claude-code': (server, tool) => ({
    name: `mcp__${server}__${tool.name}`,
    description: descriptionOf(tool),
    input_schema: inSdkOrder(tool.inputSchema),
  }),
  opencode: (server, tool) => ({
    type: 'function',
    function: {
      name: `${server}_${tool.name}`,
      description: descriptionOf(tool),
      parameters: { ...inSdkOrder(tool.inputSchema), additionalProperties: false },
    },
  }),
  raw: (_server, tool) => tool,
};

interface Figures {
  server: string;
  tools: number;
  /** In the order of `MODES`. */
  tokens: number[];
}

function rowOf({ server, tools, tokens: [before = 0, ...after] }: Figures): string {
  const written = (count: number): string => count.toLocaleString('en-US');
  const saving = (count: number): string =>
    `${written(count)} (${count > before ? '+' : '−'}${Math.abs(100 - (100 * count) / before).toFixed(1)}%)`;
  return `| ${[server, tools, written(before), ...after.map(saving)].join(' | ')} |`;
}

await runScript(async (args) => {
  const options = { as: { type: 'string', default: 'claude-code' } } as const;
  const { values, positionals: files } = parseArgs({ args, options, allowPositionals: true });
  const shape = Object.hasOwn(SHAPES, values.as) ? SHAPES[values.as] : undefined;
  if (!shape || files.length === 0) throw new Error(USAGE);
  const faults: string[] = [];
  const rows = files.map((file): Figures => {
    const [server, tools] = [path.basename(file, '.json'), toolsIn(file, USAGE)];
    const tokens = MODES.map((mode) => {
      const presentation = presentIn(mode, tools);
      faults.push(...unreachable(tools, presentation).map((fault) => `${file}, ${mode}: ${fault}`));
      const sent = JSON.stringify(presentation.tools.map((tool) => shape(server, tool)));
      return countTokens(sent, { disallowedSpecial: new Set() });
    });
    return { server, tools: tools.length, tokens };
  });
  const large = rows.filter(({ tools }) => tools >= LARGE);
  const sum = (of: (row: Figures) => number | undefined): number => large.reduce((all, row) => all + (of(row) ?? 0), 0);
  if (large.length > 1) {
    const tokens = MODES.map((_mode, at) => sum((row) => row.tokens[at]));
    rows.push({ server: `All with ${LARGE} tools or more`, tools: sum((row) => row.tools), tokens });
  }
  console.log('| Server | Tools | Tokens | `trim` | `brief` | `group` | `search` |\n|---|--:|--:|--:|--:|--:|--:|');
  console.log(rows.map(rowOf).join('\n'));
  if (faults.length > 0) throw new Error(faults.join('\n'));
  console.log('\nEvery operation is reachable in each mode, with its arguments unchanged.');
});
