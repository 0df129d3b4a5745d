import { selectionOf } from '../../../shared/changes/selection.ts';
import type { Inventory, Tool } from '../../../shared/inventory/inventory.ts';
import { type ToolFigures, weigh } from '../../../shared/totals/totals.ts';
import type { Presence, ToolCheck } from '../../../shared/verification.ts';
import type { Counter } from '../../base/counters/counter.ts';
import type { Lesson } from '../../engine/stores/learnt.ts';
import type { Turn } from './job.ts';

export interface Comparing {
  inventory: Inventory;
  turn: Pick<Turn, 'tools' | 'lines' | 'found'>;
  counter: Counter;
  atypical: readonly string[];
  /** By built-in: how many items it lists. Each is counted by itself, so each may be a token off. */
  listing?: ReadonlyMap<string, number>;
  o200k(text: string): number;
  /** How the wire names of a server's tools begin. */
  prefixOf(server: string): string;
}

interface Seen {
  presence: Presence;
  text: string;
}

type Judgement = Pick<ToolCheck, 'result' | 'note'>;

const ABSENT: Seen = { presence: 'absent', text: '' };
const MATCH: Judgement = { result: 'match', note: null };
const WORDS: Record<Presence, string> = {
  whole: 'sent whole',
  line: 'listed by name or catalog entry',
  search: "found by the client's search",
  absent: 'not sent',
};

export const isFailure = ({ result }: ToolCheck): boolean => result === 'differs' || result === 'off-yet-sent';

function expectedOf(tool: Tool, { sent, form, upfront }: ToolFigures): ToolCheck['expected'] {
  if (!sent || tool.dropped) return { presence: 'absent', tokens: 0 };
  // A line that costs nothing is not in the request.
  return form === 'nothing' || !upfront ? { presence: 'search', tokens: 0 } : { presence: form, tokens: upfront };
}

function seenIn({ tools, lines, found }: Comparing['turn']): Map<string, Seen> {
  const entry = (name: string, presence: Presence, text: string): [string, Seen] => [name, { presence, text }];
  return new Map([
    ...(found ?? []).map((name) => entry(name, 'search', '')),
    ...lines.map(({ name, text }) => entry(name, 'line', text)),
    ...tools.map(({ name, json }) => entry(name, 'whole', json)),
  ]);
}

function difference({ expected, sent }: Pick<ToolCheck, 'expected' | 'sent'>): string {
  if (expected.presence === sent.presence) return `${sent.tokens} tokens, where Tare had ${expected.tokens}`;
  return `${WORDS[sent.presence]}, where Tare had it ${WORDS[expected.presence]}`;
}

interface Case extends Pick<ToolCheck, 'expected' | 'sent'> {
  tool: Tool;
  off: boolean;
  slack: number;
  atypical: readonly string[];
  /** The client has a search that was not asked. */
  unsearched: boolean;
  /** The client defers where Tare says that it does not, or the other way round. */
  otherLoading: boolean;
}

function judgeBuiltin(one: Case): Judgement {
  const { tool, expected, sent, otherLoading } = one;
  const note = difference(one);
  const samePresence = expected.presence === sent.presence;
  if (otherLoading && !samePresence) return { result: 'differs', note };
  // Their text or their presence follows from the servers and the kind of session, so one run teaches nothing.
  if (tool.needs && !samePresence) return { result: 'unseen', note: tool.needs.why };
  if (samePresence && one.atypical.includes(tool.name))
    return { result: 'unseen', note: 'worded otherwise in this kind of run' };
  const searched = [expected.presence, sent.presence].includes('search');
  return { result: tool.loader || searched ? 'unseen' : 'learnt', note };
}

function judge(one: Case): Judgement {
  const { tool, expected, sent, off, slack, unsearched } = one;
  if (off && sent.presence !== 'absent') return { result: 'off-yet-sent', note: `off, yet ${WORDS[sent.presence]}` };
  if (unsearched && tool.server !== null && sent.presence === 'absent' && expected.tokens === 0)
    return { result: 'unseen', note: "not in the request, and the client's search was not asked" };
  if (expected.presence === sent.presence && Math.abs(expected.tokens - sent.tokens) <= slack) return MATCH;
  return tool.server === null ? judgeBuiltin(one) : { result: 'differs', note: difference(one) };
}

/** Holds a captured turn against Tare's figures, tool by tool. */
export function compare(comparing: Comparing): { checks: ToolCheck[]; lessons: Lesson[] } {
  const { inventory, turn, counter, o200k, prefixOf } = comparing;
  const selection = selectionOf(inventory);
  const { figures } = weigh(inventory, selection);
  const seen = seenIn(turn);
  const known = inventory.tools
    .filter(({ tokens }) => tokens !== null)
    .map((tool) => ({ tool, expected: expectedOf(tool, figures(tool)) }));
  const awaited = new Set(
    known.filter(({ expected }) => expected.presence !== 'absent').map(({ tool }) => tool.wireName),
  );
  const hasAny = (presence: Presence): boolean => known.some(({ expected }) => expected.presence === presence);
  const run = {
    atypical: comparing.atypical,
    unsearched: turn.found === null && hasAny('search'),
    otherLoading: hasAny('line') !== turn.lines.length > 0,
  };

  const sizeOf = (text: string): Lesson['size'] => ({ tokens: o200k(text), chars: text.length });
  const sentOf = ({ presence, text }: Seen, builtin: boolean): ToolCheck['sent'] => {
    const count = presence === 'whole' && counter.template ? counter.template.count : counter.count;
    return { presence, tokens: builtin && presence === 'whole' ? counter.scale(sizeOf(text)) : count(text) };
  };
  const lessons: Lesson[] = [];
  const note = ({ name, result, expected }: ToolCheck, { presence, text }: Seen, variant = -1): void => {
    if (result !== 'learnt' || presence === 'search') return;
    const moved = presence !== expected.presence;
    lessons.push({ name, form: presence, size: sizeOf(text), moved, variant: variant < 0 ? null : variant });
  };

  const checks = known.map(({ tool, expected }): ToolCheck => {
    const { server, name, wireName } = tool;
    // Of two tools under one name, what is sent belongs to the one that Tare expects.
    const own = expected.presence === 'absent' && awaited.has(wireName) ? ABSENT : (seen.get(wireName) ?? ABSENT);
    const sent = sentOf(own, server === null);
    const off = !tool.enabled || (server !== null && !selection.servers.has(server));
    const slack = (server === null && comparing.listing?.get(name)) || 0;
    const check = { server, name, wireName, expected, sent, ...judge({ tool, expected, sent, off, slack, ...run }) };
    const { tokens } = figures(tool);
    note(check, own, tokens === tool.tokens ? -1 : tool.variants?.findIndex((variant) => variant.tokens === tokens));
    return check;
  });

  // While a server's tool is missing, a strange name may well be that tool's.
  const misnamed = checks.some(
    (check) => check.result === 'differs' && check.server !== null && check.sent.presence === 'absent',
  );
  const names = new Set(known.map(({ tool }) => tool.wireName));
  const strangers = [...seen]
    .filter(([name]) => !names.has(name))
    .map(([name, own]): ToolCheck => {
      const server = inventory.servers.find((one) => name.startsWith(prefixOf(one.name)))?.name ?? null;
      const doubtful = server !== null || misnamed || run.otherLoading;
      const result = doubtful ? 'differs' : own.presence === 'search' ? 'unseen' : 'learnt';
      const check: ToolCheck = {
        server,
        name,
        wireName: name,
        result,
        expected: { presence: 'absent', tokens: 0 },
        sent: sentOf(own, server === null),
        note: `${WORDS[own.presence]}, and new to Tare`,
      };
      note(check, own);
      return check;
    });
  return { checks: [...checks, ...strangers], lessons };
}
