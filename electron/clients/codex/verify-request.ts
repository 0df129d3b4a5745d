import { inJson, isObject, itemsOf, valueAt } from '../../base/json.ts';
import type { RequestBody } from '../kit/verify/answers.ts';
import { readRequest, type Sent, type SentEntry, type SentTool } from '../kit/verify/request.ts';
import { OWN_SERVER } from './builtins.ts';
import { joinName } from './names.ts';

export interface CodexSent extends Sent {
  /** What surrounds the tools of each namespace, by its name. It is also in `text`. */
  frames: SentTool[];
}

/** The tools in this namespace go by their own names. */
const DEFAULT_NAMESPACE = 'functions';

/** In the description of `exec`: a namespace's heading if it has one, then a tool down to the end of its declaration. */
const SECTION =
  /(^## (\w+)\n[\s\S]*?)?(^### `(\w+)`\n[\s\S]*?^declare const tools: \{ \4\([\s\S]*?>; \};\n```(?:\n\n|$))/gm;

/** Each tool that `exec` describes counts on its own, and `exec` is what is left. */
function splitExec(exec: Record<string, unknown>): Pick<CodexSent, 'tools' | 'frames'> {
  const description = String(exec.description);
  const first = description.search(/^### `/m);
  const sections = [...description.slice(first).matchAll(SECTION)];
  const own = JSON.stringify({ ...exec, description: description.slice(0, first).trimEnd() });
  return {
    // One blank line comes with each section, wherever it stands.
    tools: [
      { name: 'exec', json: first === -1 ? JSON.stringify(exec) : own },
      ...sections.map(([, , , text = '', name = '']) => ({ name, json: inJson(`${text.trimEnd()}\n\n`) })),
    ],
    frames: sections.flatMap(([, text, name]) => (text && name ? [{ name, json: inJson(text) }] : [])),
  };
}

function split(definition: unknown, namespace = DEFAULT_NAMESPACE): Pick<CodexSent, 'tools' | 'frames'>[] {
  if (!isObject(definition)) return [];
  const name = String(definition.name ?? definition.type);
  if (definition.type === 'namespace') {
    const frame = { name, json: JSON.stringify({ ...definition, tools: [] }) };
    return [{ tools: [], frames: [frame] }, ...itemsOf(definition.tools).flatMap((tool) => split(tool, name))];
  }
  const own = namespace === DEFAULT_NAMESPACE;
  if (own && name === 'exec') return [splitExec(definition)];
  return [
    { tools: [{ name: own ? name : joinName({ namespace, name }), json: JSON.stringify(definition) }], frames: [] },
  ];
}

export function readCodexRequest(request: RequestBody): CodexSent {
  const sent = readRequest(request);
  const parts = sent.tools.flatMap(({ json }) => split(JSON.parse(json)));
  const frames = parts.flatMap((part) => part.frames);
  const text = [sent.text, ...frames.map(({ json }) => json)].join('\n');
  return { tools: parts.flatMap((part) => part.tools), frames, text, lines: [] };
}

const SKILL = /^- (.+?): .*\(file: .*\n/gm;
/** As it stands in the JSON of spawn_agent. */
const ROLE = /\\n((?:[^\\"]|\\[^n])+?): \{\\n.*?\\n\}/g;

export function entriesIn({ text, tools }: Sent): SentEntry[] {
  const listing = /^<skills_instructions>$.*?^<\/skills_instructions>/ms.exec(text)?.[0] ?? '';
  const roles = tools.flatMap(({ name: inTool, json }) => {
    const list = inTool.endsWith('__spawn_agent') ? (json.split('Available roles:')[1] ?? '') : '';
    return [...list.matchAll(ROLE)].map(
      ([role, name = '']): SentEntry => ({ kind: 'subagent', name, text: role, inTool }),
    );
  });
  return [
    ...[...listing.matchAll(SKILL)].map(([line, name = '']): SentEntry => ({ kind: 'skill', name, text: line })),
    ...roles,
  ];
}

/** A script prints one name a line. The search tool returns namespaces, as JSON. */
export function foundIn(results: string[]): string[] {
  const names = results.flatMap((result) => {
    if (!result.startsWith('[')) return result.split('\n');
    return itemsOf(JSON.parse(result)).flatMap((group) =>
      itemsOf(valueAt(group, 'tools')).map((tool) =>
        joinName({ namespace: String(valueAt(group, 'name')), name: String(valueAt(tool, 'name')) }),
      ),
    );
  });
  return names.filter((name) => name.startsWith('mcp__') && !name.startsWith(OWN_SERVER));
}
