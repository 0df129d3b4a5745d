import { type ParseError, parse } from 'jsonc-parser';
import type { Problem } from '../../../shared/inventory/inventory.ts';
import type { ConfigFile } from '../../files/config-files.ts';
import { type Flaw, placeOf } from '../../files/jsonc/parse.ts';
import type { Site } from '../kit/client.ts';
import { brokenFile, wrongEncoding } from '../kit/config/problems.ts';

export const WILL_NOT_START = 'Gemini CLI will not start.';

export interface Tolerance {
  comments: boolean;
  /** What Gemini CLI does about a file that it cannot parse. */
  effect: string;
}

function flawOf({ error, relaxed, encoding, value, text }: ConfigFile, comments: boolean): Flaw | null {
  if (error) return error;
  if (encoding === 'utf8-bom') return { cause: 'it starts with a byte order mark (BOM)', line: 1, column: 1 };
  if (value === undefined) return { cause: 'it is empty, and has to hold at least {}' };
  if (!relaxed) return null;
  if (!comments) return { ...relaxed, cause: `${relaxed.cause} is not allowed` };
  const errors: ParseError[] = [];
  parse(text ?? '', errors);
  const [first] = errors;
  if (!first || text === null) return null;
  return { cause: 'a trailing comma is not allowed', ...placeOf(text, text.lastIndexOf(',', first.offset)) };
}

/** Undefined for a file that is missing, or that Gemini CLI rejects. The latter is added to `problems`. */
export function readJson(site: Site, path: string, { comments, effect }: Tolerance, problems: Problem[]): unknown {
  const file = site.files.json(path);
  if (!file.exists) return undefined;
  const flaw = flawOf(file, comments);
  if (file.encoding.startsWith('utf16')) problems.push(wrongEncoding('broken', path, effect));
  else if (flaw) problems.push(brokenFile(path, flaw, effect));
  else return file.value;
  return undefined;
}
