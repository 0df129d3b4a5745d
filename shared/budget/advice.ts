import { once } from '../base/once.ts';
import { wordsOf } from '../base/rows.ts';
import { weighSaved } from '../changes/selection.ts';
import { formatList, plural } from '../inventory/format.ts';
import type { Inventory, Tool } from '../inventory/inventory.ts';
import type { WeighedSection } from '../inventory/sections.ts';
import { toolsOf } from '../inventory/tool-index.ts';
import { heavyFiles, heavyResults } from './heavy.ts';
import type { AdviceInput, Suggestion } from './suggestion.ts';
import { unusedBuiltins, unusedItems } from './unused.ts';
import { callsOf, exposureOf, hadNoCall, type Usage, type UsageReport } from './usage.ts';

export interface Advice extends Suggestion {
  /** On top of the draft, in the total that was asked for. 0 for a cap and for a heavy file. Pieces may overlap. */
  saves: number;
  /** Of a heavy file, the heaviest first. */
  sections?: WeighedSection[];
}

export const SLIM_ADVICE = 'slim';

/** How much two descriptions must share, of all their words, for tools of one name to count as alike. */
const ALIKE = 0.25;

const stems = (text: string): string[] => wordsOf(text).map((word) => word.replace(/(?<=...)s$/, ''));

function overlap(a: Tool, b: Tool): number {
  const [first, second] = [summaryWords(a), summaryWords(b)];
  const shared = [...first].filter((word) => second.has(word)).length;
  return shared / (first.size + second.size - shared || 1);
}

/** Cutting thousands of names into words takes longer than all the rest of the advice. */
const nameKeyOf = once(({ server, name }: Tool): string => {
  const ownName = stems(server ?? '');
  return `name ${stems(name)
    .filter((word) => !ownName.includes(word))
    .sort()
    .join(' ')}`;
});
const summaryWords = once(({ summary }: Tool) => new Set(stems(summary)));

/** Pairs of tools on different servers with the same words in their names, or the same description. */
function nearDuplicates(tools: readonly Tool[]): [Tool, Tool][] {
  const firsts = new Map<string, Tool>();
  return tools.flatMap((tool): [Tool, Tool][] => {
    const byName = nameKeyOf(tool);
    const keys = tool.summary.length > 30 ? [byName, `text ${tool.summary}`] : [byName];
    const twin = keys
      .map((key) => firsts.get(key))
      .find((other) => other && other.server !== tool.server && overlap(other, tool) >= ALIKE);
    for (const key of keys) if (!firsts.has(key)) firsts.set(key, tool);
    return twin ? [[twin, tool]] : [];
  });
}

const sentOf = (inventory: Inventory, server: string | null): Tool[] =>
  toolsOf(inventory, server).filter((tool) => tool.tokens !== null && weighSaved(inventory).figures(tool).sent);

function idleServers({ inventory, usage: { here, everywhere }, keep }: AdviceInput): Suggestion[] {
  if (!here) return [];
  return inventory.servers.flatMap(({ name }): Suggestion[] => {
    const [own, sent] = [toolsOf(inventory, name), sentOf(inventory, name)];
    const exposure = exposureOf(here, sent);
    if (sent.length === 0 || !exposure.telling || callsOf(here, own) > 0 || own.some(({ id }) => keep.has(id)))
      return [];
    const elsewhere = callsOf(everywhere, own) > 0 ? ' Your other projects call it.' : '';
    return [
      {
        id: `idle ${name}`,
        title: `${name} was never called`,
        detail: `Its ${plural(own.length, 'tool')}${hadNoCall(exposure)}${elsewhere}`,
        action: 'Switch off',
        changes: [{ kind: 'server', name, enabled: false }],
      },
    ];
  });
}

/** Calls in other projects count only where this one has too little history to go by. */
const callsThatCount = ({ here, everywhere }: UsageReport): Usage | null =>
  here && exposureOf(here, []).telling ? here : everywhere;

/** The copies go from the server that is called less, and a copy that is called itself stays. */
function repetition(pairs: [Tool, Tool][], { inventory, usage, keep }: AdviceInput): Suggestion[] {
  const history = callsThatCount(usage);
  const sideOf = (side: 0 | 1): { server: string; tools: Tool[]; calls: number; allCalls: number } => {
    const tools = [...new Set(pairs.map((pair) => pair[side]))];
    const server = tools[0]?.server ?? '';
    return { server, tools, calls: callsOf(history, tools), allCalls: callsOf(history, toolsOf(inventory, server)) };
  };
  const [first, second] = [sideOf(0), sideOf(1)];
  const lead = second.calls - first.calls || second.allCalls - first.allCalls;
  const [staying, going] = lead > 0 ? [second, first] : [first, second];
  const tools = going.tools.filter((tool) => !keep.has(tool.id) && callsOf(history, [tool]) === 0);
  if (tools.length === 0) return [];
  const spared = going.tools.length - tools.length;
  const sentences = [
    `Alike in name and description: ${formatList(tools.map(({ name }) => name))}.`,
    spared > 0 && `Not the ${plural(spared, 'other')} that you call or keep.`,
    staying.allCalls === 0 && 'No call shows which of the two you use.',
    'They may still reach different data.',
  ];
  // One switch for the server also takes its instructions along, and needs no rule for each tool.
  const isUnsure = !history || !exposureOf(history, tools).telling;
  const whole = tools.length === sentOf(inventory, going.server).length;
  return [
    {
      id: `alike ${JSON.stringify([first.server, second.server])}`,
      title: `${going.server} repeats ${plural(going.tools.length, 'tool')} of ${staying.server}`,
      detail: sentences.filter(Boolean).join(' '),
      action: whole ? `Switch off ${going.server}` : `Switch off in ${going.server}`,
      changes: whole
        ? [{ kind: 'server', name: going.server, enabled: false }]
        : tools.map(({ server, name }) => ({ kind: 'tool', server, name, enabled: false })),
      ...(isUnsure && { isUnsure }),
    },
  ];
}

function repetitions(input: AdviceInput): Suggestion[] {
  const { inventory } = input;
  const byServers = new Map<string, [Tool, Tool][]>();
  for (const pair of nearDuplicates(inventory.servers.flatMap(({ name }) => sentOf(inventory, name)))) {
    const key = JSON.stringify(pair.map(({ server }) => server));
    byServers.set(key, [...(byServers.get(key) ?? []), pair]);
  }
  return [...byServers.values()].flatMap((pairs) => repetition(pairs, input));
}

function loadingSettings({ inventory }: AdviceInput): Suggestion[] {
  return inventory.loadingOptions.map(({ id, label, enabled, effect }) => ({
    id: `loading ${id}`,
    title: `Turn ${enabled ? 'off' : 'on'} ${label}`,
    detail: `${effect} Every tool stays within the model's reach.`,
    action: `Turn ${enabled ? 'off' : 'on'}`,
    changes: [{ kind: 'loading', name: id, enabled: !enabled }],
  }));
}

function slimming({ inventory, slim }: AdviceInput): Suggestion[] {
  const open = inventory.servers.filter(({ starts, slim: settings }) => starts && (settings?.mode ?? 'off') === 'off');
  const offers = slim.filter((offer) => open.some(({ name }) => name === offer.name));
  if (offers.length === 0) return [];
  const modes = offers.map(({ name, settings }) => `${name} (${settings.mode})`);
  const sentences = [
    `Through Tare's gateway: ${formatList(modes, 6)}.`,
    offers.some(({ settings }) => settings.mode !== 'trim') && 'The first call of a tool can take an extra round.',
    'Every tool keeps its name, so your rules hold.',
  ];
  return [
    {
      id: SLIM_ADVICE,
      title: `Slim ${plural(offers.length, 'server')} and keep every tool`,
      detail: sentences.filter(Boolean).join(' '),
      action: offers.length === 1 ? 'Slim it' : 'Slim them',
      changes: offers,
    },
  ];
}

/** Of two that come to the same changes, the first. */
export function suggestionsFor(input: AdviceInput): Suggestion[] {
  const beyondServers = input.wholeRequest ? [unusedItems, unusedBuiltins, heavyResults, heavyFiles] : [];
  const all = [slimming, idleServers, repetitions, loadingSettings, ...beyondServers].flatMap((find) => find(input));
  const keys = all.map(({ id, changes }) => (changes.length === 0 ? id : JSON.stringify(changes)));
  return all.filter((_, index) => keys.indexOf(keys[index] ?? '') === index);
}
