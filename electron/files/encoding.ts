import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';

/** `bytes`: not valid UTF-8, so each byte stands for itself and survives a write. */
export type Encoding = 'utf8' | 'utf8-bom' | 'utf16le' | 'utf16be' | 'bytes';

const BOM = '\uFEFF';

function decode(bytes: Buffer): { text: string; encoding: Encoding } {
  if (bytes.length >= 2 && bytes.length % 2 === 0) {
    const owned = bytes.readUInt16BE(0);
    if (owned === 0xfffe) return { text: bytes.toString('utf16le', 2), encoding: 'utf16le' };
    if (owned === 0xfeff) return { text: Buffer.from(bytes).swap16().toString('utf16le', 2), encoding: 'utf16be' };
  }
  if (!isUtf8(bytes)) return { text: bytes.toString('latin1'), encoding: 'bytes' };
  if (bytes.toString('utf8', 0, 3) === BOM) return { text: bytes.toString('utf8', 3), encoding: 'utf8-bom' };
  return { text: bytes.toString('utf8'), encoding: 'utf8' };
}

export function readText(file: string): { text: string; encoding: Encoding } {
  // Plain UTF-8 is read and written as a string, since a buffer would hold a huge file a second time until it is collected.
  const text = fs.readFileSync(file, 'utf8');
  return text.startsWith(BOM) || text.includes('\uFFFD') ? decode(fs.readFileSync(file)) : { text, encoding: 'utf8' };
}

export function encode(text: string, encoding: Encoding): Buffer | string {
  switch (encoding) {
    case 'utf8':
      return text;
    case 'utf8-bom':
      return Buffer.from(BOM + text, 'utf8');
    case 'utf16le':
      return Buffer.from(BOM + text, 'utf16le');
    case 'utf16be':
      return Buffer.from(BOM + text, 'utf16le').swap16();
    case 'bytes':
      return Buffer.from(text, 'latin1');
  }
}

/** The text as a client sees it, which reads stray bytes as replacement characters. */
export const asClientsRead = (text: string, encoding: Encoding): string =>
  encoding === 'bytes' ? Buffer.from(text, 'latin1').toString('utf8') : text;

export const isUtf8Text = (encoding: Encoding): boolean => encoding.startsWith('utf8');
