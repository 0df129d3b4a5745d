import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import type { Pair, ServerSpec } from '../base/server-spec.ts';
import { type PastedServer, SnippetError } from './result.ts';
import { pastedSettings } from './settings.ts';
import { splitWords } from './words.ts';

const WRAPPERS = ['mcpServers', 'servers', 'mcp', 'mcp_servers', 'context_servers'];
const URL_KEYS = ['url', 'serverUrl', 'httpUrl'];
const TYPES = ['stdio', 'local', 'remote', 'http', 'streamablehttp', 'sse'];
const CAUSES: Record<string, string> = {
  CommaExpected: 'a comma is missing before this',
  ColonExpected: 'a colon is missing',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  ValueExpected: 'a value is missing',
  PropertyNameExpected: 'a name in double quotes is missing',
  UnexpectedEndOfString: 'this string has no closing quote',
  InvalidEscapeCharacter: 'a backslash in this string has to be doubled',
  InvalidSymbol: 'this is not JSON. Put text in straight double quotes, and take out any "..."',
  EndOfFileExpected: 'there is more after the last closing }',
};

/** From the tree and not from an object, so that `__proto__` is a name like any other. */
function membersOf(node: Node | undefined): Map<string, Node> {
  const properties = node?.type === 'object' ? (node.children ?? []) : [];
  return new Map(properties.flatMap(({ children: [key, value] = [] }) => (key && value ? [[key.value, value]] : [])));
}

function textOf(node: Node, what: string): string {
  if (['string', 'number', 'boolean'].includes(node.type)) return String(node.value);
  throw new SnippetError(node.offset, `${what} has to be a string.`);
}

function listOf(node: Node | undefined, key: string): string[] {
  if (node && node.type !== 'array') throw new SnippetError(node.offset, `"${key}" has to be a list.`);
  return (node?.children ?? []).map((item) => textOf(item, `each item of "${key}"`));
}

function pairsOf(node: Node | undefined, what: string): Pair[] {
  if (node && node.type !== 'object') throw new SnippetError(node.offset, `the ${what}s have to be an object.`);
  return [...membersOf(node)].map(([name, value]) => [name, textOf(value, `each ${what}`)]);
}

function wordsOf(command: Node, args: Node | undefined): string[] {
  if (command.type === 'array') return [...listOf(command, 'command'), ...listOf(args, 'args')];
  const program = textOf(command, '"command"');
  // Some clients take a whole command line here. A path may hold spaces of its own.
  const isLine = !args && /^[\w.-]+ /.test(program);
  return (isLine && splitWords(program)) || [program, ...listOf(args, 'args')];
}

/** Codex has keys that name a variable, where others write it into the value. */
const variable = (name: string): string => `\${${name}}`;

const passedOn = (names: Node | undefined): Pair[] =>
  (names?.children ?? [])
    .map((item) => textOf(membersOf(item).get('name') ?? item, 'each item of "env_vars"'))
    .map((name) => [name, variable(name)]);

const namedHeaders = (headers: Node | undefined, token: Node | undefined): Pair[] => [
  ...pairsOf(headers, 'header').map(([header, name]): Pair => [header, variable(name)]),
  ...(token ? [['Authorization', `Bearer ${variable(textOf(token, '"bearer_token_env_var"'))}`] as Pair] : []),
];

function serverOf(name: string, entry: Node): PastedServer {
  const members = membersOf(entry);
  const take = (...keys: string[]): Node | undefined => {
    const key = keys.find((candidate) => members.has(candidate)) ?? '';
    const node = members.get(key);
    members.delete(key);
    return node?.type === 'null' ? undefined : node;
  };
  const typeNode = take('type', 'transport');
  const type = typeNode && textOf(typeNode, '"type"').toLowerCase().replace(/[-_]/g, '');
  if (typeNode && !TYPES.includes(type ?? ''))
    throw new SnippetError(typeNode.offset, 'Tare can add stdio, HTTP and SSE servers, and this is none of them.');
  if (members.get('enabled')?.value === true) take('enabled');
  if (members.get('disabled')?.value === false) take('disabled');

  const command = take('command');
  const url = command ? undefined : take(...URL_KEYS);
  let spec: ServerSpec;
  if (command) {
    const [program = '', ...args] = wordsOf(command, take('args'));
    const env = new Map([...passedOn(take('env_vars')), ...pairsOf(take('env', 'environment'), 'variable')]);
    spec = { transport: 'stdio', command: program, args, env: [...env] };
  } else if (url) {
    const address = textOf(url, 'the URL');
    const sse = type === 'sse' || (type === undefined && /\/sse\/?(?:\?|$)/.test(address));
    const headers = new Map([
      ...pairsOf(take('headers', 'http_headers'), 'header'),
      ...namedHeaders(take('env_http_headers'), take('bearer_token_env_var')),
    ]);
    spec = { transport: sse ? 'sse' : 'http', url: address, headers: [...headers] };
  } else throw new SnippetError(entry.offset, 'this entry has neither a "command" nor a "url".');
  const others = Object.fromEntries([...members].map(([key, value]) => [key, getNodeValue(value)]));
  return { name, spec, ...pastedSettings(others, spec.transport) };
}

function isEntry(node: Node): boolean {
  const members = membersOf(node);
  return ['command', ...URL_KEYS].some((key) => members.has(key) && members.get(key)?.type !== 'object');
}

/** VS Code's `inputs`, beside the servers. */
function promptsIn(node: Node): PastedServer['prompts'] {
  const inputs = (membersOf(node).get('inputs')?.children ?? []).map(membersOf);
  const described = inputs.filter((input) => input.has('id') && input.has('description'));
  const pairs = described.map((input) => ['id', 'description'].map((key) => String(input.get(key)?.value)));
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
}

function serversIn(node: Node, wrapped: boolean): PastedServer[] {
  if (isEntry(node)) return [serverOf('', node)];
  const members = [...membersOf(node)];
  const wrappers = members.filter(([key, value]) => WRAPPERS.includes(key) && !isEntry(value));
  if (wrappers.length === 0)
    return members.filter(([, value]) => wrapped || isEntry(value)).map(([name, value]) => serverOf(name, value));
  const prompts = promptsIn(node);
  return wrappers.flatMap(([, value]) => serversIn(value, true)).map((server) => ({ prompts, ...server }));
}

function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (tree && !first) return tree;
  const cause = first && CAUSES[printParseErrorCode(first.error)];
  throw new SnippetError(first?.offset ?? 0, `${cause ?? 'this is not valid JSON'}.`);
}

/** A whole config, any part of one that holds servers, or a single entry. */
export function readJson(text: string, isFragment: boolean): PastedServer[] {
  try {
    return serversIn(treeOf(isFragment ? `{${text}\n}` : text), false);
  } catch (error) {
    if (!isFragment || !(error instanceof SnippetError)) throw error;
    throw new SnippetError(Math.max(0, Math.min(error.offset - 1, text.length)), error.message);
  }
}
