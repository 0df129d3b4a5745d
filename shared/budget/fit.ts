import type { Switch } from '../changes/change.ts';
import { formatTokens, plural } from '../inventory/format.ts';
import type { Inventory, Tool } from '../inventory/inventory.ts';
import { plainSums, type SumsByServer, sumsAfter } from '../totals/sums.ts';
import { type Selection, weigh, weighSummed } from '../totals/totals.ts';
import { countsLoaded, type TotalName } from './budget.ts';
import { type Usage, type UsageReport, usesOf } from './usage.ts';

export interface FitRequest {
  limit: number;
  total: TotalName;
  usage: UsageReport | null;
  /** Tool ids. */
  keep: ReadonlySet<string>;
  builtins: boolean;
}

export interface Proposal {
  change: Switch;
  /** Given the proposals before it. Together they make the whole saving. */
  saves: number;
  /** Null where there is no history. */
  calls: number | null;
  reason: string;
}

export interface Fit {
  proposals: Proposal[];
  before: number;
  /** Where `met` is false, the nearest that it can get. */
  after: number;
  met: boolean;
}

/** Something that can go: tools that share a rule, or a server once all its tools have gone. */
interface Unit {
  server: string | null;
  /** Empty for the server itself, which takes its instructions along. */
  tools: Tool[];
  calls: number;
  callsElsewhere: number;
  /** What it saves by itself, roughly. */
  size: number;
}

/** Each weighs the whole request again, so with thousands of tools only the last few are reconsidered. */
const SECOND_THOUGHTS = 100;

class Fitter {
  /** As at the last weighing: what was left out, what was on, and its sums. */
  private gone: ReadonlySet<Unit> = new Set();
  private readonly selection: { tools: Set<string>; servers: Set<string> };
  private plain: SumsByServer;

  constructor(
    private readonly inventory: Inventory,
    private readonly start: Selection,
    private readonly request: FitRequest,
  ) {
    this.selection = { tools: new Set(start.tools), servers: new Set(start.servers) };
    this.plain = plainSums(inventory, start.tools);
  }

  /** One weighing is much like the last, so only the units that differ from it are summed again. */
  usedWithout(units: Iterable<Unit>): number {
    const { tools, servers } = this.selection;
    const gone = new Set(units);
    const moved: Tool[] = [];
    const move = ({ server, tools: own }: Unit, action: 'add' | 'delete'): void => {
      moved.push(...own);
      for (const { id } of own) tools[action](id);
      if (own.length === 0 && server !== null) servers[action](server);
    };
    for (const unit of this.gone) if (!gone.has(unit)) move(unit, 'add');
    for (const unit of gone) if (!this.gone.has(unit)) move(unit, 'delete');
    this.gone = gone;
    this.plain = sumsAfter(this.plain, moved, ({ id }) => tools.has(id));
    return weighSummed(this.inventory, this.selection, this.plain).totals[this.request.total];
  }

  /** All that may go, in the order in which it would be missed least. */
  ranked(): Unit[] {
    const { units, whole } = this.toolUnits();
    const idle = new Map([...whole].map((server) => [server, 0]));
    for (const { server, calls } of units) if (calls > 0) idle.delete(server);
    for (const { server, size } of units) if (idle.has(server)) idle.set(server, (idle.get(server) ?? 0) + size);
    const rate = (calls: number, { size }: Unit): number => calls / Math.max(size, 1);
    // A server that was never called goes as a block, so that its instructions are within reach.
    units.sort(
      (a, b) =>
        rate(a.calls, a) - rate(b.calls, b) ||
        Math.sign(a.callsElsewhere) - Math.sign(b.callsElsewhere) ||
        (idle.get(b.server) ?? 0) - (idle.get(a.server) ?? 0) ||
        b.size - a.size,
    );
    const last = new Map(units.map((unit) => [unit.server, unit]));
    const serverUnit = (server: string | null): Unit => ({ server, tools: [], calls: 0, callsElsewhere: 0, size: 0 });
    return [
      ...[...whole].filter((server) => !last.has(server)).map(serverUnit),
      ...units.flatMap((unit) =>
        whole.has(unit.server) && last.get(unit.server) === unit ? [unit, serverUnit(unit.server)] : [unit],
      ),
    ];
  }

  /** The fewest from the front of `ranked` that reach `goal`, less those that turn out not to be needed. */
  chosen(ranked: Unit[], goal: number): Unit[] {
    let [low, high] = [0, ranked.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.usedWithout(ranked.slice(0, middle)) <= goal) high = middle;
      else low = middle + 1;
    }
    const units = new Set(ranked.slice(0, low));
    // While a tool that was called has to go, none that was never called stays in its place.
    const losesCalls = [...units].some(({ calls }) => calls > 0);
    const stopped = new Set<string | null>();
    let used = this.usedWithout(units);
    let tries = 0;
    for (const unit of [...units].reverse()) {
      const plainlyNeeded = !this.inventory.catalog && unit.server !== null && unit.size > goal - used;
      if (stopped.has(unit.server) || plainlyNeeded || (unit.tools.length > 0 && ++tries > SECOND_THOUGHTS)) continue;
      units.delete(unit);
      const without = this.usedWithout(units);
      if (without <= (losesCalls && unit.calls === 0 ? used : goal)) used = without;
      else {
        units.add(unit);
        if (unit.tools.length === 0) stopped.add(unit.server);
      }
    }
    return this.cheapest(
      ranked.filter((unit) => units.has(unit)),
      ranked,
      goal,
    );
  }

  /** What each saves once those before it are gone. A run that saves its plain sizes, or nothing, is weighed as one. */
  savingsOf(units: Unit[], from = 0, to = units.length, ends?: [number, number]): number[] {
    const usedAt = (index: number): number => this.usedWithout(units.slice(0, index));
    const [start, end] = ends ?? [usedAt(from), usedAt(to)];
    const sizes = units.slice(from, to).map(({ size }) => size);
    if (sizes.length === 1) return [start - end];
    if (start === end) return sizes.map(() => 0);
    if (start - end === sizes.reduce((sum, size) => sum + size, 0)) return sizes;
    const middle = (from + to) >> 1;
    const used = usedAt(middle);
    return [...this.savingsOf(units, from, middle, [start, used]), ...this.savingsOf(units, middle, to, [used, end])];
  }

  /** Ranking by rate can end on a large tool where a smaller one with fewer calls would have been enough. */
  private cheapest(units: Unit[], ranked: Unit[], goal: number): Unit[] {
    const last = units.at(-1);
    if (!last || last.calls === 0) return units;
    const rest = units.slice(0, -1);
    const [taken, missing] = [new Set(units), this.usedWithout(rest) - goal];
    const instead = ranked
      .filter((unit) => !taken.has(unit) && unit.calls < last.calls && unit.size >= missing)
      .sort((a, b) => a.calls - b.calls)
      .slice(0, SECOND_THOUGHTS)
      .find((unit) => this.usedWithout([...rest, unit]) <= goal);
    return instead ? [...rest, instead] : units;
  }

  /** `whole` has the servers of which every tool may go. */
  private toolUnits(): { units: Unit[]; whole: Set<string | null> } {
    const { inventory, request, start } = this;
    const { figures, totals } = weigh(inventory, start);
    const [uses, elsewhere] = [request.usage?.here, request.usage?.everywhere].map((usage) => usage && usesOf(usage));
    const byRule = new Map<string, Tool[]>();
    for (const tool of inventory.tools.filter((candidate) => figures(candidate).sent && !candidate.fixed)) {
      byRule.set(tool.ruleName, [...(byRule.get(tool.ruleName) ?? []), tool]);
    }
    const measured = inventory.servers.filter(({ name, measuredAt }) => measuredAt !== null && start.servers.has(name));
    const whole = new Set<string | null>(measured.map(({ name }) => name));
    const units = [...byRule.values()].flatMap((tools): Unit[] => {
      const server = tools[0]?.server ?? null;
      const sum = (of: (tool: Tool) => number | null | undefined): number =>
        tools.reduce((all, tool) => all + (of(tool) ?? 0), 0);
      const allowed = !tools.some(({ id, tokens }) => request.keep.has(id) || tokens === null);
      if (!allowed) whole.delete(server);
      if (!allowed || (server === null && !request.builtins)) return [];
      const callsElsewhere = sum((tool) => elsewhere?.get(tool.wireName)?.calls);
      const unit: Unit = {
        server,
        tools,
        // With no history here nothing counts as unused, so the heaviest go first, unless other projects call them.
        calls: uses ? sum((tool) => uses.get(tool.wireName)?.calls) : 1 + callsElsewhere,
        callsElsewhere,
        size: sum((tool) =>
          countsLoaded(request.total) || figures(tool).form === 'whole' ? figures(tool).tokens : tool.deferred?.tokens,
        ),
      };
      if (server !== null) return [unit];
      // Without some built-ins others grow or arrive, and the request gets larger.
      const size = totals[request.total] - this.usedWithout([unit]);
      return size > 0 ? [{ ...unit, size }] : [];
    });
    return { units, whole };
  }
}

function reasonFor(calls: number, saves: number, history: Usage | null | undefined): string {
  const together = saves > 0 ? '' : '; it saves only together with the others';
  if (!history) return `use unknown, as there is no history${together || '; among the heaviest'}`;
  const period = `in ${plural(history.coveredDays, 'day')}`;
  if (calls === 0) return `never called ${period}${together}`;
  return `only ${plural(calls, 'call')} ${period}${together || ` for ${formatTokens(saves)}`}`;
}

/** The switches that get a selection under a limit and lose least. */
export function proposeFit(inventory: Inventory, start: Selection, request: FitRequest): Fit {
  const fitter = new Fitter(inventory, start, request);
  const before = fitter.usedWithout([]);
  const ranked = before <= request.limit ? [] : fitter.ranked();
  const units = fitter.chosen(ranked, Math.max(request.limit, Math.min(before, fitter.usedWithout(ranked))));

  // A server that goes whole is one switch, not one for each of its tools.
  const stopped = new Set(units.filter(({ tools }) => tools.length === 0).map(({ server }) => server));
  const history = request.usage?.here;
  const switched = units.filter((unit) => unit.tools.length === 0 || !stopped.has(unit.server));
  const savings = fitter.savingsOf(switched);
  const after = fitter.usedWithout(switched);
  const proposals = switched.map((unit, index): Proposal => {
    const [tool] = unit.tools;
    const calls = tool
      ? unit.calls
      : units.reduce((sum, other) => sum + (other.server === unit.server ? other.calls : 0), 0);
    const saves = savings[index] ?? 0;
    const change: Switch = tool
      ? { kind: 'tool', server: tool.server, name: tool.name, enabled: false }
      : { kind: 'server', name: unit.server ?? '', enabled: false };
    return { change, saves, calls: history ? calls : null, reason: reasonFor(calls, saves, history) };
  });
  return { proposals, before, after, met: after <= request.limit };
}
