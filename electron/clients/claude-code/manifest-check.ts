import { isObject, isString, valueAt } from '../../base/json.ts';
import { type Check, type KeyChecks, keyFlaw, oneOf, TEXT } from '../kit/config/checks.ts';
import { entryFlaw } from './entry-check.ts';

const isPath = (value: unknown): boolean => isString(value) && (value === '.' || value.startsWith('./'));

const oneOrMany = (expected: string, passes: Check[1]): Check => [
  `${expected}, or a list of those`,
  (value) => [value].flat().every((item) => passes(item)),
];

const isOption = (option: unknown): boolean =>
  oneOf('string', 'number', 'boolean', 'directory', 'file')[1](valueAt(option, 'type')) &&
  ['title', 'description'].every((key) => isString(valueAt(option, key)));

const isServers = (value: unknown): boolean =>
  isString(value)
    ? isPath(value) || /\.(?:mcpb|dxt)$/.test(value)
    : isObject(value) && Object.values(value).every((entry) => !entryFlaw(entry));

export const SERVERS = oneOrMany('a path that starts with ./ or an object of sound entries', isServers);

const KEYS: KeyChecks = [
  [TEXT, 'version'],
  [SERVERS, 'mcpServers'],
  [oneOrMany('a path that starts with ./', (value) => isPath(value) || isObject(value)), 'skills commands hooks'],
  [
    oneOrMany('the path of a .md file that starts with ./', (value) => isPath(value) && String(value).endsWith('.md')),
    'agents',
  ],
  [['an object with "type", "title" and "description"', isOption], 'userConfig.*'],
];

/** What a marketplace's entry may not list beside a manifest, unless it is strict. */
const PARTS = ['commands', 'agents', 'skills', 'hooks', 'outputStyles'];

/** Why Claude Code would not load a plugin with this manifest, if so. `listed` is its entry in its marketplace. */
export function manifestFlaw(manifest: unknown, listed: unknown): string | undefined {
  const name = valueAt(manifest, 'name');
  if (!isString(name) || !/^[^ ]+$/.test(name)) return '"name" has to be text with no spaces';
  const part = valueAt(listed, 'strict') === false && PARTS.find((key) => valueAt(listed, key) !== undefined);
  return part
    ? `The marketplace's entry has "${part}" and "strict": false, and has to lose one`
    : keyFlaw(manifest, KEYS);
}
