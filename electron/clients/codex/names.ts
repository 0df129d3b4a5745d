import { hash } from 'node:crypto';
import type { ToolRef } from '../../../shared/inventory/inventory.ts';
import { groupedBy } from '../../base/collections.ts';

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

/** Tells whether a name is spelled like another of `all` once it is cleaned. */
function collisionsAmong(all: readonly string[], spell: (name: string) => string): (name: string) => boolean {
  const alike = groupedBy(all, spell);
  return (name) => alike.get(spell(name))?.some((other) => other !== name) ?? false;
}

/** `servers` are those that have a tool on. */
export function namespacesAmong(servers: readonly string[]): (server: string) => string {
  const collides = collisionsAmong(servers, plainNamespace);
  return (server) => plainNamespace(server) + (collides(server) ? suffixOf(serverIdentity(server)) : '');
}

/** `siblings` are the server's tools that are on. */
export function sentNamesAmong(
  server: string,
  namespace: string,
  siblings: readonly string[],
): (tool: string) => SentName {
  const collides = collisionsAmong(siblings, clean);
  return (tool) => sentName(server, namespace, tool, collides(tool));
}

/** Names that collide, or are too long, end in a hash. */
function sentName(server: string, namespace: string, tool: string, collides: boolean): SentName {
  const plain = clean(tool);
  const room = LONGEST - SEPARATOR.length - namespace.length;
  if (!collides && plain.length <= room) return { namespace, name: plain };
  const suffix = suffixOf(`${serverIdentity(server)}\0${tool}\0${tool}`);
  const name = collides ? plain + suffix : plain;
  if (name.length <= room) return { namespace, name };
  if (room >= suffix.length) return { namespace, name: name.slice(0, room - suffix.length) + suffix };
  return { namespace: namespace.slice(0, LONGEST - SEPARATOR.length - suffix.length), name: suffix };
}

/** The one name by which a script calls a tool. */
export const joinName = ({ namespace, name }: SentName): string =>
  namespace.endsWith('_') || name.startsWith('_') ? namespace + name : namespace + SEPARATOR + name;

/** Without the hash that a collision would add, which comes and goes with other tools' switches. */
export const wireName = ({ server, name }: ToolRef): string =>
  server === null ? name : joinName(sentName(server, plainNamespace(server), name, false));
