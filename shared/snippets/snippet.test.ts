// biome-ignore-all lint/suspicious/noTemplateCurlyInString: a config's own syntax
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseSnippet } from './snippet.ts';
import { joinWords, splitWords } from './words.ts';

const NPX = { transport: 'stdio', command: 'npx', args: ['-y', 'a b'], env: [['KEY', 'x=1']] };
const REMOTE = { transport: 'http', url: 'https://example.com/mcp?a=1&b=2', headers: [['X-Key', 'a: b']] };
const ENTRY = '{ "command": "npx", "args": ["-y", "a b"], "env": { "KEY": "x=1" } }';

test.each([
  `{ "mcpServers": { "s": ${ENTRY} } }`,
  `{ "inputs": [], "servers": { "s": ${ENTRY} } }`,
  `"mcp": { "servers": { "s": ${ENTRY} } }`,
  '{ "mcp": { "s": { "type": "local", "command": ["npx", "-y", "a b"], "environment": { "KEY": "x=1" }, "enabled": true } } }',
  `// yours\r\n\u00a0"s": ${ENTRY}, // more`,
  `Install it:\n\`\`\`sh\nnpm i s\n\`\`\`\nThen:\n\`\`\`json\n/* a */ { "s": ${ENTRY}, }\n\`\`\`\nDone.`,
  `"s": { "command": "npx -y 'a b'", "env": { "KEY": "x=1" } }`,
  `Add this to your "settings" file:\n{ "mcpServers": {\n  "s": ${ENTRY} } }\nThen restart, or try:\nnpx other`,
  `Add this: { "s": ${ENTRY} }`,
  'In config.toml:\n[mcp_servers.s]\ncommand = "npx"\nargs = [\n"-y", "a b"]\n\n[mcp_servers.s.env]\nKEY = "x=1"\n\nThen restart.',
  'codex mcp add s --env KEY=x=1 -- npx -y "a b"',
  'claude mcp add s -e KEY=x=1 -- npx -y "a b"',
  "# Add it\n$ claude mcp add --transport=stdio --env KEY=x=1 s \\ \r\n  -- npx -y a\\ b # that's all\nclaude mcp list",
  "cd app && claude mcp add s npx -y 'a b' -eKEY=x=1; claude",
  `claude mcp add-json s '${ENTRY.replaceAll(',', ',\n')}'`,
])('reads a command from %j', (text) => {
  expect(parseSnippet(text)).toEqual({ servers: [{ name: 's', spec: NPX, leftOut: [] }] });
});

test.each([
  `"s": { "type": "streamable-http", "url": "${REMOTE.url}", "headers": { "X-Key": "a: b" } }`,
  `{ "mcp": { "s": { "type": "remote", "url": "${REMOTE.url}", "headers": { "X-Key": "a: b" } } } }`,
  `claude mcp add --transport http s "${REMOTE.url}" --header "X-Key: a: b"`,
  `claude mcp add -H 'X-Key: a: b' s ${REMOTE.url}`,
])('reads a URL from %j', (text) => {
  expect(parseSnippet(text)).toEqual({ servers: [{ name: 's', spec: REMOTE, leftOut: [] }] });
});

test('several servers keep their order, their scope and any name, and say what was left out', () => {
  const json = `{ "mcpServers": { "__proto__": ${ENTRY}, "mcp": { "url": "https://example.com/sse", "timeout": 9 } } }`;
  const lines = 'claude mcp add -s user a -e A=1 B=2 -- run -e x\nclaude mcp add -t sse b https://b --client-id me';
  expect(parseSnippet([json, lines, ENTRY].join('\n```\n')).servers).toMatchObject([
    { name: '__proto__', spec: NPX },
    { name: 'mcp', spec: { transport: 'sse' }, settings: { startMs: 9000, callMs: 9000 }, leftOut: [] },
    { name: 'a', scope: 'user', spec: { args: ['-e', 'x'], env: Object.entries({ A: '1', B: '2' }) } },
    { name: 'b', spec: { transport: 'sse' }, settings: { clientId: 'me' }, leftOut: [] },
    { name: '', spec: NPX },
  ]);
});

test.each([
  [
    '"s": { "url": "https://a", "timeout": 90000, "oauth": { "client_id": "me", "scopes": ["a", "b"], "aud": "x" }, "cwd": "/" }',
    { settings: { startMs: 90_000, callMs: 90_000, clientId: 'me', scopes: 'a b' }, leftOut: ['oauth.aud', 'cwd'] },
  ],
  [
    '[mcp_servers.s]\ncommand = "a"\nenv_vars = ["KEY"]\nstartup_timeout_sec = 20\nrequired = true',
    { spec: { env: [['KEY', '${KEY}']] }, settings: { startMs: 20_000 }, leftOut: ['required'] },
  ],
  [
    'codex mcp add s --url https://a --bearer-token-env-var KEY --oauth-client-id me',
    {
      spec: { url: 'https://a', headers: [['Authorization', 'Bearer ${KEY}']] },
      settings: { clientId: 'me' },
      leftOut: [],
    },
  ],
  ['claude mcp add s run --url https://a --timeout 5', { spec: { args: ['--url', 'https://a', '--timeout', '5'] } }],
  ['Run it:\n$ KEY=x=1 \\\n  npx -y "a b"', { name: '', spec: NPX }],
  [
    `{ "inputs": [{ "id": "pat", "description": "A token" }], "servers": { "s": ${ENTRY} } }`,
    { prompts: { pat: 'A token' } },
  ],
])('takes all that %j says', (text, server) => {
  expect(parseSnippet(text).servers).toMatchObject([server]);
});

test('variables are left to the client, and Windows paths keep their backslashes', () => {
  const { servers } = parseSnippet('claude mcp add s -- run $A "b $B" \'$C\' "\\$D" ${E} C:\\Users\\me');
  expect(servers[0].spec.args).toEqual(['${A}', 'b ${B}', '$C', '$D', '${E}', 'C:\\Users\\me']);
});

test.each([
  ['```json\n{\n  "s": { "command": "a" "args": [] }\n}\n```', 'Line 3, column 25: a comma is missing'],
  ['"s": { "command": "a", "args": "hunter2" }', 'Line 1, column 32: "args" has to be a list'],
  ['"s": { "command": hunter2 }', 'Line 1, column 19: this is not JSON'],
  ['{ "mcpServers": { "s": {} } }', 'Line 1, column 24: this entry has neither'],
  ['{ "type": "ws", "url": "wss://a" }', 'Line 1, column 11: Tare can add stdio, HTTP and SSE'],
  ['\nclaude mcp add s -- run "hunter2', 'Line 2, column 1: a quote is left open'],
  ['claude mcp add s -e hunter2 -- run', '--env takes NAME=value'],
  ['claude mcp add --key=hunter2 s run', '--key is no flag'],
  ['claude mcp add -s all s run', '--scope takes'],
  ['claude mcp add s', 'needs a name, and then a command or URL'],
  [`claude mcp add-json s '{"command" 1}'`, 'at character 12 of its JSON, a colon is missing'],
  ['Use:\n[mcp_servers.s]\ncommand = hunter2', 'Line 3, column 11: this is not valid TOML'],
  ['npm install hunter2', 'No server found'],
  [`{"a":${'['.repeat(90_000)}`, 'nested too deeply'],
  [' '.repeat(100_001), 'over 100,000 characters'],
])('names the place and the cause, and quotes no value (%#)', (text, message) => {
  expect(parseSnippet(text).error).toContain(message);
  expect(parseSnippet(text).error).not.toContain('hunter2');
});

test('any words come back from the line that shows them', () => {
  const word = fc.string({ unit: fc.constantFrom(...'aue0 \'"\\$#\n\t\r\u202e\u00a0•{}é') });
  const roundTrip = fc.property(fc.array(word), (words) => {
    expect(splitWords(joinWords(words))).toEqual(words);
    expect(joinWords(words)).not.toContain('\u202e');
  });
  fc.assert(roundTrip, { seed: 1, numRuns: 2000 });
});
