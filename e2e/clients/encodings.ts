const utf16 = (text: string): Buffer => Buffer.from(`\uFEFF${text}`, 'utf16le');

/** Saves the text of a JSON object as other editors and shells do. */
export const encodings: Record<string, (text: string) => Buffer> = {
  'a UTF-8 byte order mark': (text) => Buffer.from(`\uFEFF${text}`),
  'UTF-16LE': utf16,
  'UTF-16BE': (text) => utf16(text).swap16(),
  'a Latin-1 byte': (text) => Buffer.from(text.replace('{', '{\n  "note": "café",'), 'latin1'),
};
