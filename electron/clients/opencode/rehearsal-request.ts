import type { RequestBody } from '../../verify/answers.ts';
import { readRequest, type Sent } from '../../verify/request.ts';

const STEP = String.raw`(?:\.([\w$]+)|\["([^"]+)"\])`;
const CATALOG_ENTRY = new RegExp(String.raw`^  - tools${STEP}${STEP}\(.*(?:\n(?!  - tools|- |\n).*)*\n`, 'gm');

/** Each entry of a catalog, with the newline that ends it. */
export function catalogEntries(text: string): { path: string; line: string }[] {
  return [...text.matchAll(CATALOG_ENTRY)].map(([line, ...steps]) => ({ path: steps.filter(Boolean).join('.'), line }));
}

export function read(request: RequestBody): Sent {
  const sent = readRequest(request);
  const lines = catalogEntries(sent.text).map(({ path, line }) => ({ name: path.replace('.', '_'), text: line }));
  return { ...sent, lines };
}
