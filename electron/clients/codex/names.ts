import { hash } from 'node:crypto';
import type { ToolRef } from '../../../shared/inventory.ts';

export interface SentName {
  namespace: string;
  name: string;
}

const LONGEST = 128;
const SEPARATOR = '__';

const clean = (name: string): string => name.replace(/\W/gu, '_') || '_';

const suffixOf = (identity: string): string => `_${hash('sha1', identity).slice(0, 12)}`;

const serverIdentity = (server: string): string => `${server}\0${server}\0`;

const plainNamespace = (server: string): string => clean(server).replace(/^(?:mcp__)?/, 'mcp__');

/** Whether another of `all` is spelled the same once it is cleaned. */
const collides = (own: string, all: readonly string[], spell: (name: string) => string): boolean =>
  all.some((other) => other !== own && spell(other) === spell(own));

/** `servers` are those that have a tool on. */
export const namespaceOf = (server: string, servers: readonly string[]): string =>
  plainNamespace(server) + (collides(server, servers, plainNamespace) ? suffixOf(serverIdentity(server)) : '');

/** Names that collide, or are too long, end in a hash. `siblings` are the server's tools that are on. */
export function sentName(server: string, namespace: string, tool: string, siblings: readonly string[]): SentName {
  const suffix = suffixOf(`${serverIdentity(server)}\0${tool}\0${tool}`);
  const name = clean(tool) + (collides(tool, siblings, clean) ? suffix : '');
  const room = LONGEST - SEPARATOR.length - namespace.length;
  if (name.length <= room) return { namespace, name };
  if (room >= suffix.length) return { namespace, name: name.slice(0, room - suffix.length) + suffix };
  return { namespace: namespace.slice(0, LONGEST - SEPARATOR.length - suffix.length), name: suffix };
}

/** The one name by which a script calls a tool. */
export const joinName = ({ namespace, name }: SentName): string =>
  namespace.endsWith('_') || name.startsWith('_') ? namespace + name : namespace + SEPARATOR + name;

/** Without the hash that a collision would add, which comes and goes with other tools' switches. */
export const wireName = ({ server, name }: ToolRef): string =>
  server === null ? name : joinName(sentName(server, plainNamespace(server), name, []));
