import type { Size } from '../../electron/base/counters/counter.ts';
import type { Measured, MeasuredTool } from '../../electron/clients/kit/measured.ts';
import type { Sent } from '../../electron/clients/kit/verify/request.ts';
import { definitionsOf, sizeOf, subtract } from './size.ts';

export interface Subject {
  /** The request with these names denied. */
  send(deny: string[]): Promise<Sent>;
  /** The built-ins in a request, by name. */
  builtinsOf(sent: Sent): Map<string, MeasuredTool>;
  /** The text that may come and go with a built-in. By default, all of it. */
  proseOf?(sent: Sent): Size;
}

export interface Findings {
  tools: Map<string, MeasuredTool>;
  prompts: Measured['prompts'];
}

/** Denies each of `names` alone, all built-ins by default, and notes what that does to the request. */
export async function tryDenials(subject: Subject, names?: (tools: string[]) => string[]): Promise<Findings> {
  const { send, builtinsOf, proseOf = ({ text }: Sent): Size => sizeOf(text) } = subject;
  const base = await send([]);
  const before = builtinsOf(base);
  const tools = structuredClone(before);
  const prompts: Measured['prompts'] = [];
  const all = [...before.keys()];

  for (const off of names?.(all) ?? all) {
    const sent = await send([off]);
    const after = builtinsOf(sent);
    const denied = tools.get(off);
    if (denied && after.has(off)) denied.fixed = true;
    // Two names for one rule: the first has been given the effects.
    if (denied?.leavesWith && !after.has(denied.leavesWith)) continue;

    for (const [name, tool] of tools) {
      if (name === off || !before.has(name)) continue;
      const now = after.get(name);
      if (!now) tool.leavesWith ??= off;
      else if (now.chars !== tool.chars || now.tokens !== tool.tokens) {
        tool.whenOff = [...(tool.whenOff ?? []), { off, tokens: now.tokens, chars: now.chars }];
      }
    }
    for (const [name, tool] of after) {
      if (before.has(name)) continue;
      const stays = definitionsOf(await send([off, name])).has(name);
      tools.set(name, { ...tool, replaces: off, ...(stays && { fixed: true }) });
    }
    const gone = subtract(proseOf(base), proseOf(sent));
    if (gone.chars !== 0) prompts.push({ tool: off, ...gone });
  }
  return { tools, prompts };
}

export const sortedByName = (tools: Iterable<MeasuredTool>): MeasuredTool[] =>
  [...tools].sort((a, b) => a.name.localeCompare(b.name, 'en'));
