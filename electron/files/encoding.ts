import fs from 'node:fs';
import { digest, digestOfFile } from './own/own-files.ts';

export type Encoding = 'utf8' | 'utf8-bom' | 'utf16le' | 'utf16be';

export interface Decoded {
  text: string;
  encoding: Encoding;
  /** Some bytes did not decode, and stand as U+FFFD in the text. Writing it would lose them. */
  hasStrayBytes: boolean;
}

const BOM = '\uFEFF';
const LABELS = { 'utf8-bom': 'utf-8', utf16le: 'utf-16le', utf16be: 'utf-16be' };

/** What the byte order mark says. With none, it is UTF-8. */
const encodingBy = (head: Buffer): Encoding =>
  (['utf8-bom', 'utf16le', 'utf16be'] as const).find((one) => head.indexOf(encode('', one)) === 0) ?? 'utf8';

function encodingOf(file: string): Encoding {
  const [descriptor, head] = [fs.openSync(file, 'r'), Buffer.alloc(3)];
  try {
    fs.readSync(descriptor, head);
  } finally {
    fs.closeSync(descriptor);
  }
  return encodingBy(head);
}

export function readText(file: string): Decoded {
  // A buffer would hold a huge file a second time until it is collected, so plain UTF-8 goes without one.
  const plain = fs.readFileSync(file, 'utf8');
  const encoding = /^[\uFEFF\uFFFD]/.test(plain.charAt(0)) ? encodingOf(file) : 'utf8';
  const text = encoding === 'utf8' ? plain : new TextDecoder(LABELS[encoding]).decode(fs.readFileSync(file));
  const hasStrayBytes = text.includes('\uFFFD') && digest(encode(text, encoding)) !== digestOfFile(file);
  return { text, encoding, hasStrayBytes };
}

/** As `readText`, of bytes that are in no file. */
export function decode(bytes: Buffer): Decoded {
  const encoding = encodingBy(bytes.subarray(0, 3));
  const text = encoding === 'utf8' ? bytes.toString() : new TextDecoder(LABELS[encoding]).decode(bytes);
  return { text, encoding, hasStrayBytes: digest(encode(text, encoding)) !== digest(bytes) };
}

export function encode(text: string, encoding: Encoding): Buffer | string {
  switch (encoding) {
    case 'utf8':
      return text;
    case 'utf8-bom':
      return BOM + text;
    case 'utf16le':
      return Buffer.from(BOM + text, 'utf16le');
    case 'utf16be':
      return Buffer.from(BOM + text, 'utf16le').swap16();
  }
}

export const isUtf8Text = ({ encoding, hasStrayBytes }: Omit<Decoded, 'text'>): boolean =>
  encoding.startsWith('utf8') && !hasStrayBytes;
