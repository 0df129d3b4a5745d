/** What a tool's name says that it works on, and what it does. Both are letters, digits and `_`. */
export interface Address {
  resource: string;
  action: string;
}

const HELP = 'help';
/** The action of a tool whose name has none to split off. */
const PLAIN_ACTION = 'call';

// Recorded calls are mapped back with these words. Changing them loses the usage of the tools that they split.
const VERBS = new Set(
  (
    'add append approve archive assign cancel check clear close copy count create delete describe destroy disable ' +
    'download drop edit enable execute export fetch find fork generate get import insert inspect list lookup ' +
    'manage merge move open patch post purge push put query read remove rename replace reply reset resolve ' +
    'retrieve run save search send set show simulate start stop submit toggle trigger update upload upsert view write'
  ).split(' '),
);
const ARTICLES = new Set(['a', 'an', 'the']);

/** In any script, since a name need not be English. */
export const partsOf = (name: string): string[] =>
  name
    .replace(/([a-z0-9])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

/** A few characters that tell texts apart (FNV-1a). Loading `node:crypto` would slow the gateway's start. */
export function tagOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36).slice(-4);
}

function split(name: string): [resource: string[], action: string[]] {
  const all = partsOf(name);
  const words = all[0] === 'api' && all.length > 2 && VERBS.has(all[1] ?? '') ? all.slice(1) : all;
  const verb = words.findIndex((word) => VERBS.has(word));
  if (words.length < 2) return [words, []];
  if (verb !== 0) return [words.slice(0, Math.max(verb, 1)), words.slice(Math.max(verb, 1))];
  const end = words.length > 3 && /^(or|and)$/.test(words[1] ?? '') ? 3 : 1;
  const start = words.length > end + 1 && ARTICLES.has(words[end] ?? '') ? end + 1 : end;
  return [words.slice(start), words.slice(0, end)];
}

function naturalAddress(name: string): Address {
  const [resource = '', action = ''] = split(name).map((words) => words.join('_'));
  if (action === HELP) return { resource: `${resource}_${HELP}`, action: PLAIN_ACTION };
  return { resource: resource || 'tool', action: action || PLAIN_ACTION };
}

const spelled = ({ resource, action }: Address): string => `${resource} ${action}`;

/** A tool's address follows from its own name, and changes only when another name would have the same. */
export function addressesOf(names: readonly string[]): Map<string, Address> {
  const addresses = new Map([...new Set(names)].sort().map((name) => [name, naturalAddress(name)]));
  const claims = new Map<string, number>();
  for (const key of [...addresses.values()].map(spelled)) claims.set(key, (claims.get(key) ?? 0) + 1);
  for (const [name, address] of addresses) {
    if (claims.get(spelled(address)) === 1) continue;
    const tagged = { ...address };
    do tagged.action += `_${tagOf(name)}`;
    while (claims.has(spelled(tagged)));
    claims.set(spelled(tagged), 1);
    addresses.set(name, tagged);
  }
  return addresses;
}
