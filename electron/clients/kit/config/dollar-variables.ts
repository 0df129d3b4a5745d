/** How every client but OpenCode names a variable in an entry. */
export const variable = (name: string): string => `\${${name}}`;

/** A snippet may have been written for OpenCode or Cursor, whose `{env:NAME}` these clients do not know. */
export const spell = (text: string): string =>
  text.replace(/\$?\{env:(\w+)\}/g, (_written, name: string) => variable(name));
