// Hooks, subagents and skills go by tools' names in more forms than Tare could follow. A mention is enough to count.
import type { ToolRef } from '../../../../shared/inventory/inventory.ts';
import { lazy } from '../../../base/collections.ts';
import { entriesOf, isString, itemsOf, valueAt } from '../../../base/json.ts';
import type { NamingRule, RulesOnTool } from '../client.ts';
import { matchesGlob } from './names.ts';
import { type HookBlock, type RuleFiles, stringsIn } from './rule-files.ts';

/** The events whose hooks are given a tool's name, in every client's spelling. */
const TOOL_EVENT = /tool|permission|mcp/i;

/** One matcher with what it runs. */
interface Hook {
  file: string;
  event: string;
  group: unknown;
}

const hooksIn = ({ file, events }: HookBlock): Hook[] =>
  entriesOf(events).flatMap(([event, groups]) => [groups].flat().map((group) => ({ file, event, group })));

/** Clients differ on whether it has to match the whole name, so a part is enough. What is no pattern meets all. */
function testOf(matcher: unknown): (name: string) => boolean {
  if (!isString(matcher)) return () => true;
  try {
    const pattern = new RegExp(matcher);
    const listed = matcher.split(/[|,]/).map((part) => part.trim());
    return (name) => pattern.test(name) || listed.some((part) => matchesGlob(part, name, false));
  } catch {
    return () => true;
  }
}

const calledBy = ({ file, group }: Hook): { file: string; server: unknown; tool: unknown }[] =>
  [group, ...itemsOf(valueAt(group, 'hooks'))]
    .filter((action) => valueAt(action, 'type') === 'mcp_tool')
    .map((action) => ({ file, server: valueAt(action, 'server'), tool: valueAt(action, 'tool') }));

/** A name may hold a dot or a colon, and may also stand before one. */
const wordsIn = (text: string): string[] =>
  [/[\w*.:-]+/g, /[\w*.-]+/g, /[\w*-]+/g].flatMap((word) => text.match(word) ?? []);

export interface Spellings {
  /** Each of these stands for this tool alone. */
  own: string[];
  /** What else a hook's matcher may be held against. */
  shared?: string[];
}

/** `read` is called on first use, since only Slim asks. */
export function mentionsIn(read: () => RuleFiles, spell: (tool: ToolRef) => Spellings): RulesOnTool {
  const files = lazy(read);
  const index = lazy(() => {
    const hooks = files().hooks.flatMap(hooksIn);
    const words = new Set(wordsIn(files().texts.join('\n')));
    return {
      words,
      globs: [...words].filter((word) => word.includes('*')),
      inHooks: new Set(wordsIn(stringsIn(hooks.map(({ group }) => group)).join('\n'))),
      calls: hooks.flatMap(calledBy),
      watching: hooks
        .filter(({ event }) => TOOL_EVENT.test(event))
        .map(({ file, group }) => ({ file, meets: testOf(valueAt(group, 'matcher')) })),
    };
  });

  function rulesOn(tool: ToolRef): NamingRule[] {
    const { words, globs, inHooks, calls, watching } = index();
    const { own, shared = [] } = spell(tool);
    return [
      ...own.filter((name) => words.has(name) || inHooks.has(name)).map((id) => ({ id, spellsOut: true })),
      ...globs.filter((glob) => own.some((name) => matchesGlob(glob, name, false))).map((id) => ({ id })),
      ...watching
        .filter(({ meets }) => [...own, ...shared].some(meets))
        .map(({ file }) => ({ id: `a hook in ${file}`, hookIn: file })),
      // A plugin's server has a longer name than its own hooks may give it.
      ...calls
        .filter((call) => call.tool === tool.name && tool.server?.endsWith(String(call.server ?? '')))
        .map(({ file }) => ({ id: `a call in ${file}`, callsIt: true })),
    ];
  }
  return { rulesOn, rulesUnseen: () => files().doubt };
}
