import { DAY_MS, joinedUse, type ToolUse, type Usage } from '../../../../shared/budget/usage.ts';
import { DigestSet } from './digest-set.ts';
import { EVENT_WIDTH, QUESTION, REQUEST, SIZE_STEP } from './events.ts';
import type { Extract, HistoryReader } from './history.ts';
import { pace } from './pace.ts';
import { BYTES_A_TOKEN } from './result-size.ts';

interface Period {
  days: number;
  now: number;
}

type Counted = Required<ToolUse>;

/** Counts the events of one period, each once. */
export class Tally {
  private readonly seen: DigestSet;
  private readonly tools = new Map<string, Counted>();
  private oldest = Number.POSITIVE_INFINITY;
  private readonly questionsByDay: number[] = [];
  private requests = 0;

  /** `all` holds every extract that it will be given. */
  constructor(
    private readonly period: Period,
    all: readonly Extract[],
  ) {
    this.seen = new DigestSet(all.reduce((sum, { events }) => sum + events.length, 0) / EVENT_WIDTH);
  }

  async add(extracts: readonly Extract[]): Promise<void> {
    for (const { names, events } of extracts) {
      await pace();
      const uses = names.map((name) => this.useOf(name));
      this.count(events, uses);
    }
  }

  /** Of what has been added so far. */
  usage({ aliases, itemKinds }: HistoryReader): Usage | null {
    const { period, requests } = this;
    const questionsByDay = Array.from(this.questionsByDay, (count) => count ?? 0);
    const questions = questionsByDay.reduce((sum, count) => sum + count, 0);
    if (questions === 0) return null;
    const renamed = new Set(aliases.flat());
    const plain = [...this.tools.keys()].filter((name) => !renamed.has(name));
    const tools = [...aliases, ...plain.map((name) => [name])]
      .flatMap((names) => {
        const uses = names.flatMap((name) => this.tools.get(name) ?? []).filter(({ calls }) => calls > 0);
        return uses.length === 0 ? [] : names.map((wireName) => joinedUse(wireName, uses));
      })
      .sort((a, b) => b.calls - a.calls || (a.wireName < b.wireName ? -1 : 1));
    const coveredDays = Math.min(period.days, Math.max(1, Math.ceil((period.now - this.oldest) / DAY_MS)));
    return { days: period.days, coveredDays, questions, questionsByDay, requests, tools, itemKinds };
  }

  private count(numbers: Float64Array, uses: Counted[]): void {
    const since = this.period.now - this.period.days * DAY_MS;
    for (let at = 0; at < numbers.length; at += EVENT_WIDTH) {
      const time = numbers[at + 1] ?? 0;
      if (time < since || !this.seen.add(numbers[at] ?? 0)) continue;
      if (time < this.oldest) this.oldest = time;
      const kind = numbers[at + 2] ?? 0;
      if (kind === QUESTION) this.countQuestion(time);
      else if (kind === REQUEST) this.requests += 1;
      else {
        const size = Math.floor(kind / SIZE_STEP);
        const use = uses[kind - size * SIZE_STEP];
        if (!use) continue;
        use.calls += 1;
        if (time > use.lastUsed) use.lastUsed = time;
        if (size === 0) continue;
        const { results } = use;
        const tokens = Math.ceil(size / BYTES_A_TOKEN);
        results.count += 1;
        results.tokens += tokens;
        if (tokens > results.largest) results.largest = tokens;
      }
    }
  }

  private countQuestion(time: number): void {
    const day = Math.max(0, Math.floor((this.period.now - time) / DAY_MS));
    this.questionsByDay[day] = (this.questionsByDay[day] ?? 0) + 1;
  }

  private useOf(wireName: string): Counted {
    let use = this.tools.get(wireName);
    if (!use) {
      use = { wireName, calls: 0, lastUsed: 0, results: { count: 0, tokens: 0, largest: 0 } };
      this.tools.set(wireName, use);
    }
    return use;
  }
}
