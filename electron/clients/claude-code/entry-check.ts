import { isObject, isString } from '../../base/json.ts';
import { FLAG, type KeyChecks, keyFlaw, listOf, OBJECT, POSITIVE, TEXT, TEXTS } from '../kit/config/checks.ts';

const SHARED: KeyChecks = [
  [FLAG, 'alwaysLoad'],
  [POSITIVE, 'timeout'],
];
const STDIO: KeyChecks = [
  [TEXTS, 'args'],
  [OBJECT, 'env'],
  [TEXT, 'env.*'],
];
const REMOTE: KeyChecks = [
  [OBJECT, 'headers oauth'],
  [TEXT, 'headers.* headersHelper oauth.clientId oauth.scopes'],
  [POSITIVE, 'oauth.callbackPort'],
  [['an https:// address', (value) => isString(value) && value.startsWith('https://')], 'oauth.authServerMetadataUrl'],
  [listOf('objects', isObject), 'tools'],
];

/** The names of its own servers, and one that no object can hold. */
const RESERVED = [
  '__proto__',
  'workspace',
  'ide',
  'computer-use',
  'claude-in-chrome',
  'Claude Preview',
  'Claude Browser',
];

export const nameFlaw = (name: string): string | undefined =>
  RESERVED.includes(name) ? 'Claude Code skips a server of this name' : undefined;

/** Why Claude Code would skip this entry, if so. */
export function entryFlaw(entry: unknown): string | undefined {
  if (!isObject(entry)) return 'it is not an object';
  const { type = 'stdio', command, url } = entry;
  if (type === 'stdio') {
    if (isString(command) && command !== '') return keyFlaw(entry, [...SHARED, ...STDIO]);
    return url ? 'a "url" needs "type": "http" or "sse"' : 'it has no "command"';
  }
  if (!['http', 'streamable-http', 'sse', 'ws'].includes(String(type))) return `its type "${String(type)}" is unknown`;
  return isString(url) ? keyFlaw(entry, [...SHARED, ...REMOTE]) : 'it has no "url"';
}
