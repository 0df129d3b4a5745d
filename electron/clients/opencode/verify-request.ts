import type { Call, RequestBody } from '../kit/verify/answers.ts';
import { readRequest, type Sent, type SentEntry, taggedEntries } from '../kit/verify/request.ts';

const STEP = String.raw`(?:\.([\w$]+)|\["([^"]+)"\])`;
const CATALOG_ENTRY = new RegExp(String.raw`^  - tools${STEP}${STEP}\(.*(?:\n(?!  - tools|- |\n).*)*\n`, 'gm');

/** Each entry of a catalog, with the newline that ends it. */
export function catalogEntries(text: string): { path: string; line: string }[] {
  return [...text.matchAll(CATALOG_ENTRY)].map(([line, ...steps]) => ({ path: steps.filter(Boolean).join('.'), line }));
}

/** Has version 2 return the path of every tool that its search knows, on one line, since it cuts long output. */
export const SEARCH_ALL: Call = {
  name: 'execute',
  input: {
    code: `const paths = [];
for (let next = { offset: 0 }; next; ) {
  const page = await search({ query: '', limit: 100, offset: next.offset });
  for (const item of page.items) paths.push(item.path);
  next = page.next;
}
return paths.join(' ');`,
  },
};

export const found = (results: string[]): string[] =>
  [...results.join(' ').matchAll(new RegExp(`tools${STEP}${STEP}`, 'g'))].map(([, ...steps]) =>
    steps.filter(Boolean).join('_'),
  );

export function read(request: RequestBody): Sent {
  const sent = readRequest(request);
  const lines = catalogEntries(sent.text).map(({ path, line }) => ({ name: path.replace('.', '_'), text: line }));
  return { ...sent, lines };
}

/** As it stands in the JSON of a definition, after the heading of the list. */
const SUBAGENT = /(?<=\\n)- ([^:\\"]+): (?:[^"\\]|\\[^n])*/g;
const SUBAGENTS = /Available (?:agent types|subagents).*/;

export function entries({ text, tools }: Sent): SentEntry[] {
  const subagents = tools
    .filter(({ name }) => name === 'task' || name === 'subagent')
    .flatMap(({ name: inTool, json }) =>
      [...(SUBAGENTS.exec(json)?.[0] ?? '').matchAll(SUBAGENT)].map(
        ([line, name = '']): SentEntry => ({ kind: 'subagent', name, text: `${line}\\n`, inTool }),
      ),
    );
  return [...taggedEntries('skill', 'skill', text), ...subagents];
}
