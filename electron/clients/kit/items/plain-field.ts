/** One key of front matter that is no YAML, as a client reads it line by line. */
export const plainField = (header: string, key: string): string | undefined =>
  new RegExp(`^[ \\t]*${key}[ \\t]*:(.*)`, 'im').exec(header)?.[1]?.trim();
