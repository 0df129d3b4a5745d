// The side effects that move a figure by far more than the change itself, each in one sentence.
import { type Change, changeId, labelOf } from '../../../shared/changes/change.ts';
import { serverIn } from '../../../shared/changes/kind.ts';
import { formatList, formatTokens, plural } from '../../../shared/inventory/format.ts';
import type { Inventory, Server, Tool } from '../../../shared/inventory/inventory.ts';
import { hidesNames } from '../../../shared/inventory/slim-settings.ts';
import { toolWithId } from '../../../shared/inventory/tool-index.ts';
import { listedRulesSentence } from './listed-rules.ts';
import { isAskedIn, pairsOf, type Side, type ToolPair } from './side.ts';

/** Tools that come or go unasked are a large side effect from this many, or from this many tokens. */
const LARGE = { tools: 5, tokens: 2000 };

export interface Cause {
  sentence: string;
  /** Whether it accounts for what happens to this tool, which then needs no line of its own. */
  explains(tool: Tool): boolean;
}

type Finder = (changes: readonly Change[], before: Side, after: Side) => Cause[];

const ofServers =
  (names: readonly (string | null)[]) =>
  ({ server }: Tool): boolean =>
    names.includes(server);

function whyDeferringEnds(changes: readonly Change[], before: Side, after: Side): string {
  const loaders = before.inventory.tools.filter(
    ({ id, loader, enabled }) => loader && enabled && toolWithId(after.inventory, id)?.enabled === false,
  );
  if (loaders.length > 0) return `With ${formatList(loaders.map(({ name }) => name))} off`;
  return changes.some(({ kind }) => kind === 'loading') ? 'With this way of loading' : 'With so few tools left';
}

const deferringEnds: Finder = (changes, before, after) => {
  if (!before.weighing.defers || after.weighing.defers) return [];
  if (!pairsOf(before)(after).some(({ old, now }) => old.form !== 'whole' && now.sent)) return [];
  const what = before.inventory.loading === 'catalog' ? 'the catalog goes' : 'tool search ends';
  const sentence = `${whyDeferringEnds(changes, before, after)}, ${what}: every tool is then sent whole.`;
  return [{ sentence, explains: ({ loader }) => loader === true }];
};

function whyGroupingStops(changes: readonly Change[], servers: readonly string[]): string {
  if (changes.some(({ kind }) => kind === 'agent')) return "the subagent's file has a rule for each";
  const closed = changes.some((one) => one.kind === 'new-tools' && !one.enabled && servers.includes(one.name));
  return closed ? 'keeping new tools off takes a rule for each tool that is on' : 'it takes a rule for each';
}

const groupingStops: Finder = (changes, before, after) => {
  const asked = new Set<string | null>(changes.filter(({ kind }) => kind === 'slim').map(({ name }) => name));
  const freed = pairsOf(before)(after)
    .filter(({ tool, was, old, now }) => old.sent && now.sent && was.inside && !tool.inside && !asked.has(tool.server))
    .map(({ tool }) => tool);
  const servers = after.inventory.servers
    .filter(({ name, slim }) => slim && hidesNames(slim.mode) && freed.some(({ server }) => server === name))
    .map(({ name }) => name);
  const [first, ...others] = freed.filter(ofServers(servers));
  if (!first) return [];
  const tools = others.length === 0 ? first.name : plural(others.length + 1, 'tool');
  const sentence = `Grouping stops for ${tools} of ${formatList(servers)}: ${whyGroupingStops(changes, servers)}, and a tool that a rule names is sent under its own name.`;
  return [{ sentence, explains: ofServers(servers) }];
};

/** The servers that start only afterwards, or then from another file. */
export const wokenServers = (before: Inventory, after: Inventory): Server[] =>
  after.servers.filter(({ name, starts, source }) => {
    const was = serverIn(before, name);
    return starts && (!was?.starts || was.source.file !== source.file || was.source.scope !== source.scope);
  });

/** The server that one gave way to until now, as a plugin's does to an entry that runs the same thing. */
export const twinOf = ({ source, command }: Server, before: Inventory): Server | undefined =>
  before.servers.find((other) => other.command === command && other.shadows.some(({ file }) => file === source.file));

function wakingSentence(server: Server, changes: readonly Change[], before: Side, after: Side): string {
  const { name, source, measuredAt } = server;
  const cost = formatTokens(measuredAt === null ? null : (after.weighing.shares.get(name)?.upfront ?? 0));
  if (changes.some((change) => change.kind === 'entry' && change.name === name))
    return `The server ${name} from ${source.file} is then loaded in its place (${cost}).`;
  const twin = twinOf(server, before.inventory);
  const whose = source.scope === 'plugin' ? `A plugin's copy, ${name},` : `The server ${name} from ${source.file}`;
  return `${whose} is then loaded (${cost})${twin ? `: it gave way to ${twin.name} only while both ran the same thing` : ''}.`;
}

const serversWake: Finder = (changes, before, after) => {
  const isAsked = ({ name, parent }: Server): boolean =>
    changes.some(
      (change) =>
        changeId(change) === parent ||
        (change.kind === 'tool' && change.enabled && change.server === name) ||
        (change.name === name && (change.kind === 'server' || (change.kind === 'entry' && change.action !== 'remove'))),
    );
  return wokenServers(before.inventory, after.inventory)
    .filter((server) => !isAsked(server))
    .map((server) => ({
      sentence: wakingSentence(server, changes, before, after),
      explains: ofServers([server.name]),
    }));
};

function whyTheyMove(moved: readonly ToolPair[], changes: readonly Change[]): string {
  const [why, other] = new Set(moved.map(({ tool, was }) => tool.enabled === was.enabled && (tool.needs?.why ?? null)));
  if (why && other === undefined) return `the client sends them ${why}`;
  if (changes.some((change) => change.kind === 'agent' && change.takeOut)) return 'only the subagent keeps them';
  const subjects = formatList(
    changes.map((change) => labelOf(change).subject),
    3,
  );
  return `they follow the change to ${subjects}`;
}

function toolsMove(changes: readonly Change[], pairs: readonly ToolPair[]): Cause[] {
  const isAsked = isAskedIn(changes);
  return [true, false].flatMap((joins) => {
    const moved = pairs.filter(({ tool, old, now }) => now.sent === joins && old.sent !== joins && !isAsked(tool));
    const tokens = moved.reduce((sum, { old, now }) => sum + ((joins ? now : old).upfront ?? 0), 0);
    if (moved.length < LARGE.tools && tokens < LARGE.tokens) return [];
    const tools = new Set(moved.map(({ tool }) => tool));
    const names = formatList([...tools].map(({ name }) => name));
    const sentence = `Also ${joins ? 'joins' : 'leaves'} the request, since ${whyTheyMove(moved, changes)}: ${names}.`;
    return [{ sentence, explains: (tool: Tool): boolean => tools.has(tool) }];
  });
}

/** A built-in may carry what another, or an item, no longer brings, as one does that has a skill for its manual. */
const builtinsGrow: Finder = (changes, before, after) => {
  const pairs = pairsOf(before)(after);
  const gone = pairs.filter(({ tool, was }) => tool.server === null && was.enabled && !tool.enabled);
  return pairs.flatMap(({ tool, old, now }) => {
    const growth = old.sent && now.sent && old.form === now.form ? (now.upfront ?? 0) - (old.upfront ?? 0) : 0;
    if (growth < LARGE.tokens) return [];
    const isMissed = (id: string): boolean =>
      tool.variants?.some(({ when }) => when.kind === 'not' && when.of.kind === 'tool-on' && when.of.id === id) ??
      false;
    const names = formatList(gone.filter((pair) => isMissed(pair.tool.id)).map((pair) => pair.tool.name));
    const isOfItem = tool.server === null && changes.some(({ kind }) => kind === 'item');
    const sentence = names
      ? `With ${names} off, ${tool.name} has a longer description, which adds ${formatTokens(growth)}. Leave ${names} on, or switch ${tool.name} off too.`
      : `The built-in ${tool.name} then grows by ${formatTokens(growth)}. Switching it off too avoids that.`;
    return names || isOfItem ? [{ sentence, explains: ({ id }: Tool): boolean => id === tool.id }] : [];
  });
};

const rulesAreListed: Finder = (changes, before, after) => {
  const sentence = listedRulesSentence(changes, before, after);
  return sentence ? [{ sentence, explains: () => false }] : [];
};

export const causesOf: Finder = (changes, before, after) => {
  const causes = [deferringEnds, groupingStops, serversWake, builtinsGrow, rulesAreListed].flatMap((find) =>
    find(changes, before, after),
  );
  const others = pairsOf(before)(after).filter(({ tool }) => !causes.some((cause) => cause.explains(tool)));
  return [...causes, ...toolsMove(changes, others)];
};
