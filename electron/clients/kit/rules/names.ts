/** Providers allow only these characters in a tool's name. */
export const sanitise = (name: string): string => name.replace(/[^A-Za-z0-9_-]/g, '_');

/** Matches a whole name against a pattern in which `*`, and `?` where asked, are wildcards. */
export function matchesGlob(pattern: string, name: string, questionMark: boolean): boolean {
  // By hand, since a regular expression takes exponential time on a pattern with many stars.
  let [atPattern, atName, star, resume] = [0, 0, -1, 0];
  while (atName < name.length) {
    const wanted = pattern[atPattern];
    if (wanted === '*') [star, resume] = [atPattern++, atName];
    else if (wanted === name[atName] || (questionMark && wanted === '?'))
      [atPattern, atName] = [atPattern + 1, atName + 1];
    else if (star === -1) return false;
    else [atPattern, atName] = [star + 1, ++resume];
  }
  return /^\**$/.test(pattern.slice(atPattern));
}

/** The rest of each name that starts with this server's prefix, and with no longer prefix of another's. */
export function namesUnder(
  server: string,
  servers: Iterable<{ name: string }>,
  prefixOf: (server: string) => string,
  names: Iterable<string>,
): string[] {
  const prefix = prefixOf(server);
  const allPrefixes = [...servers].map(({ name }) => prefixOf(name));
  const longer = allPrefixes.filter((other) => other.length > prefix.length && other.startsWith(prefix));
  const own = [...names].filter((name) => name.startsWith(prefix) && !longer.some((other) => name.startsWith(other)));
  return [...new Set(own.map((name) => name.slice(prefix.length)))].filter((name) => /^[\w-]+$/.test(name));
}

/** The rules that may meet some of the names with this prefix and not others, and that `namesUnder` does not give. */
export function patternsUnder(prefix: string, names: Iterable<string>): string[] {
  return [...names].filter((name) => {
    const [, head = '', tail = ''] = /^([^*?]*)(.*)$/s.exec(name) ?? [];
    if (prefix.startsWith(head)) return !/^\**$/.test(tail);
    return head.startsWith(prefix) && !/^[\w-]+$/.test(name.slice(prefix.length));
  });
}

const padded = (version: string): string => version.replace(/\d+/g, (digits) => digits.padStart(16, '0'));

/** Without `localeCompare`, whose first use slows every start. */
export const isBefore = (version: string, other: string): boolean => padded(version) < padded(other);
