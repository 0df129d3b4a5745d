import type { ToolUse, Usage } from '../../shared/usage.ts';
import { EVENT_WIDTH, QUESTION, REQUEST, unpack } from './events.ts';
import type { Extract, HistoryReader } from './history.ts';

export const DAY_MS = 86_400_000;

/** Counts the events of one period, each once. */
export class Tally {
  private readonly days: number;
  private readonly now: number;
  private readonly aliases: HistoryReader['aliases'];
  private readonly seen = new Set<number>();
  private readonly tools = new Map<string, ToolUse>();
  private oldest = Number.POSITIVE_INFINITY;
  private questions = 0;
  private requests = 0;

  constructor(period: { days: number; now: number }, aliases: HistoryReader['aliases']) {
    this.days = period.days;
    this.now = period.now;
    this.aliases = aliases;
  }

  add({ names, events }: Extract): void {
    const since = this.now - this.days * DAY_MS;
    const uses = names.map((name) => this.useOf(name));
    const numbers = unpack(events);
    for (let at = 0; at < numbers.length; at += EVENT_WIDTH) {
      const id = numbers[at] ?? 0;
      const time = numbers[at + 1] ?? 0;
      const kind = numbers[at + 2] ?? 0;
      if (time < since || this.seen.has(id)) continue;
      this.seen.add(id);
      this.oldest = Math.min(this.oldest, time);
      if (kind === QUESTION) this.questions += 1;
      else if (kind === REQUEST) this.requests += 1;
      else {
        const use = uses[kind];
        if (!use) continue;
        use.calls += 1;
        use.lastUsed = Math.max(use.lastUsed, time);
      }
    }
  }

  usage(): Usage | null {
    const { days, questions, requests } = this;
    if (questions === 0) return null;
    const tools = [...this.tools.values()]
      .filter(({ calls }) => calls > 0)
      .flatMap((use) => this.namesOf(use.wireName).map((wireName) => ({ ...use, wireName })))
      .sort((a, b) => b.calls - a.calls || (a.wireName < b.wireName ? -1 : 1));
    const coveredDays = Math.min(days, Math.max(1, Math.ceil((this.now - this.oldest) / DAY_MS)));
    return { days, coveredDays, questions, requests, tools };
  }

  private namesOf(name: string): readonly string[] {
    return this.aliases.find((names) => names.includes(name)) ?? [name];
  }

  private useOf(name: string): ToolUse {
    const [wireName = name] = this.namesOf(name);
    const use = this.tools.get(wireName) ?? { wireName, calls: 0, lastUsed: 0 };
    this.tools.set(wireName, use);
    return use;
  }
}
