// A value of an entry with its variables as references, so that each client can spell them in its own way.

export type Reference = { written: string } & (
  | { kind: 'variable'; name: string; fallback?: string }
  /** As `~` and `$(pwd)` are. */
  | { kind: 'folder'; folder: 'home' | 'project' }
  /** Something else that a client or a shell fills in, such as the text of a file. */
  | { kind: 'placeholder' }
  /** It stays as it is, whatever the client makes of it. */
  | { kind: 'verbatim' }
);

export type EntryText = (string | Reference)[];

/** Cuts a text at each match of a global pattern. A match for which there is no reference stays text. */
export function textWith(
  text: string,
  pattern: RegExp,
  partOf: (match: RegExpExecArray) => string | Reference | undefined,
): EntryText {
  const parts: EntryText = [];
  let from = 0;
  for (const match of text.matchAll(pattern)) {
    const part = partOf(match);
    if (part === undefined) continue;
    parts.push(text.slice(from, match.index), part);
    from = match.index + match[0].length;
  }
  return [...parts, text.slice(from)].filter((part) => part !== '');
}

/** For a pattern with the groups `name` or `bare`, and `fallback`. */
export function variableOf({ 0: written, groups = {} }: RegExpExecArray): Reference | undefined {
  const name = groups.name ?? groups.bare;
  return name === undefined ? undefined : { kind: 'variable', name, fallback: groups.fallback, written };
}

/** Where a value stands in an entry. Only a variable and a header have a name. */
export interface Field {
  group: 'command' | 'args' | 'env' | 'url' | 'headers' | 'cwd' | 'clientId' | 'clientSecret';
  name?: string;
}

/** How a client reads and spells the values of an entry. */
export interface Syntax {
  read(text: string): EntryText;
  /** How it names an environment variable. */
  variable(name: string): string;
  /** Absent where a variable can have no default. */
  withDefault?(name: string, fallback: string): string;
  /** How text is kept from being read as a variable, where there is a way. */
  escape?(text: string): string;
  /** For a value with a variable: why the client would not fill that in there, and what to do. It follows the client's name. */
  variableFlaw?(field: Field, text: EntryText): string | undefined;
}
