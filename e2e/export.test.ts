import { parse } from 'csv-parse/sync';
import { marked, type Token } from 'marked';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { configure, listingServer } from './clients/configure.ts';
import { makeScratch, REFERENCE_SERVERS, type Scratch, tare } from './support/scratch.ts';

const TEXTS = {
  markup: '<img src=x> [a link](https://example.invalid) **bold** @someone',
  bars: 'one | two \\| three `code` ``more``',
  formula: '=HYPERLINK("https://example.invalid","x"), "quoted"',
  address: 'https://example.invalid/path',
};

let scratch: Scratch;
const exported = async (format: string) => (await tare(scratch, ['list', '--format', format])).stdout;

beforeAll(async () => {
  scratch = makeScratch();
  const described = Object.entries({ ...TEXTS, terminal: 'red \u001b[31m text' });
  const tools = described.map(([name, description]) => ({ name, description, inputSchema: { type: 'object' } }));
  const servers = {
    odd: listingServer({ tools, instructions: 'Use these with care.' }),
    memory: REFERENCE_SERVERS.memory,
    gone: ['no-such-program'],
  };
  configure(scratch, 'claude-code', { servers, deny: ['mcp__memory__read_graph'] });
  await tare(scratch, ['list', '--connect']);
});
afterAll(() => scratch.remove());

test("in Markdown, a tool's text makes no link, image, markup or cell", async () => {
  const markdown = await exported('markdown');
  const tokens: Token[] = [];
  marked.walkTokens(marked.lexer(markdown), (token) => void tokens.push(token));
  const kinds = new Set(tokens.map(({ type }) => type));
  expect([...kinds].filter((kind) => ['html', 'link', 'image', 'strong', 'em'].includes(kind))).toEqual([]);

  const textOf = (cell: { tokens: Token[] }) =>
    cell.tokens.map((token) => ('text' in token ? token.text : '')).join('');
  const rows = tokens.flatMap((token) => (token.type === 'table' ? token.rows : [])).map((row) => row.map(textOf));
  for (const [name, text] of Object.entries(TEXTS)) expect(rows.find(([tool]) => tool === name)?.[5]).toBe(text);
  expect(rows.find(([tool]) => tool === 'read_graph')?.[1]).toBe('off');
  expect(markdown).toMatch(/## `gone`\n\n.*tokens unknown/);
  expect(markdown).not.toContain('\u001b');
});

test('in CSV, no text is a formula, unknown is no zero, and the lines add up to the total', async () => {
  const lines: Record<string, string>[] = parse(await exported('csv'), { columns: true });
  const summaryOf = (name: string) => lines.find(({ tool }) => tool === name)?.summary;
  expect(['markup', 'bars', 'formula'].map(summaryOf)).toEqual([TEXTS.markup, TEXTS.bars, `'${TEXTS.formula}`]);
  expect(lines.find(({ server }) => server === 'gone')).toMatchObject({ kind: 'unmeasured', tokens: '', upfront: '' });

  const sum = lines.reduce((total, { enabled, upfront }) => total + (enabled === 'true' ? Number(upfront) : 0), 0);
  expect(sum).toBe(JSON.parse(await exported('json')).totals.upfront);
});

test('a tool that is off has nothing up front in a table, and in JSON what it would add', async () => {
  const lines: Record<string, string>[] = parse(await exported('csv'), { columns: true });
  const tool = JSON.parse(await exported('json'))
    .servers.flatMap(({ tools }: { tools: object[] }) => tools)
    .find(({ name }: { name: string }) => name === 'read_graph');
  expect(tool.upfront).toBeGreaterThan(0);
  const line = { enabled: 'false', tokens: String(tool.tokens), upfront: '0', request: '0' };
  expect(lines.find(({ tool }) => tool === 'read_graph')).toMatchObject(line);
  expect(await exported('markdown')).toMatch(
    new RegExp(`\\| \`read_graph\` \\| off \\|[^|]+\\| ${tool.tokens} \\| 0 \\|`),
  );
});

test('as JSON it is the report of --json, and two formats at once are refused', async () => {
  const report = await exported('json');
  expect(report).toBe((await tare(scratch, ['list', '--json'])).stdout);
  expect(JSON.parse(report).servers[0].tools[0]).toMatchObject({ name: 'markup', summary: TEXTS.markup });
  expect(await tare(scratch, ['list', '--json', '--format', 'csv'])).toMatchObject({ status: 2 });
  expect(await tare(scratch, ['list', '--format', 'pdf'])).toMatchObject({ status: 2, stdout: '' });
});
