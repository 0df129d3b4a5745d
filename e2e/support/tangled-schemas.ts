// Small schemas that are endless for a walker which follows every path.
import type { RawTool } from '../../electron/mcp/protocol/listing.ts';

const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));
const named = (count: number, make: (index: number) => object): object =>
  Object.fromEntries(times(count, (index) => [`d${index}`, make(index)]));
const ref = (index: number): object => ({ $ref: `#/$defs/d${index}` });
const over = ($defs: object, root: object = ref(0)): object => ({ type: 'object', properties: { root }, $defs });
const chain = (length: number, link: (next: object) => object, last: object = { type: 'number' }): object =>
  named(length + 1, (index) => (index < length ? link(ref(index + 1)) : last));
const wide = (count: number): object => ({ type: 'object', properties: named(count, () => ({ type: 'string' })) });
const nested = (depth: number, wrap: (inner: object) => object): object =>
  depth === 0 ? { type: 'string' } : wrap(nested(depth - 1, wrap));

export const TANGLES: Record<string, object> = {
  'all refer to each other': over(named(12, () => ({ type: 'object', properties: named(12, ref) }))),
  'unions of each other': over(named(14, () => ({ anyOf: times(14, ref) }))),
  'a doubling union': over(chain(60, (next) => ({ anyOf: [next, { ...next }] }))),
  'a doubling intersection': over(chain(60, (next) => ({ allOf: [next, { ...next }] }))),
  'a long chain': over(chain(6000, (next) => next)),
  'the root itself': { type: 'object', properties: named(30, () => ({ $ref: '#' })), allOf: [{ $ref: '#' }] },
  'a long text, often': over(
    chain(7, (next) => ({ properties: named(5, () => next) }), { enum: ['word '.repeat(20_000)] }),
  ),
  'one wide branch, often': { ...over({ d0: wide(4000) }), anyOf: times(4000, () => ref(0)) },
  'repeated types': over(
    {},
    nested(40, (items) => ({ type: times(20, () => 'array'), items })),
  ),
  'ids within ids': over(
    {},
    times(60, String).reduce((items, id) => ({ $id: `${id}/`, items }), {}),
  ),
};

export const tangledTool = (name: string, schema: object): RawTool => ({
  name,
  description: 'Takes a tangle.',
  inputSchema: schema,
  outputSchema: schema,
});

/** The server "s" in each client that can be run, by the file's path in a scratch folder. */
export const ONE_SERVER: Record<string, string> = {
  'home/.claude.json': '{ "mcpServers": { "s": { "command": "s" } } }',
  'home/.config/opencode/opencode.json': '{ "mcp": { "s": { "type": "local", "command": ["s"] } } }',
  'home/.codex/config.toml': '[mcp_servers.s]\ncommand = "s"\n',
  'home/.grok/config.toml': '[mcp_servers.s]\ncommand = "s"\n',
  'home/.gemini/settings.json':
    '{ "mcpServers": { "s": { "command": "s" } }, "security": { "folderTrust": { "enabled": false } } }',
};
