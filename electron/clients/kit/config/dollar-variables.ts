import { type Syntax, textWith, variableOf } from '../references.ts';

/** How most clients name a variable in an entry. */
export const variable = (name: string): string => `\${${name}}`;

/** `pattern` is the client's own, with the groups that `variableOf` takes. */
export const dollarSyntax = (pattern: RegExp): Syntax => ({
  read: (text) => textWith(text, pattern, variableOf),
  variable,
  withDefault: (name, fallback) => variable(`${name}:-${fallback}`),
});
