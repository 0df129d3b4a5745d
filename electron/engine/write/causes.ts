// The side effects that move a figure by far more than the change itself, each in one sentence.
import { type Change, labelOf } from '../../../shared/changes/change.ts';
import { serverIn } from '../../../shared/changes/kind.ts';
import { formatList, formatTokens, plural } from '../../../shared/inventory/format.ts';
import type { Server, Tool } from '../../../shared/inventory/inventory.ts';
import { hidesNames } from '../../../shared/inventory/slim-settings.ts';
import { toolWithId } from '../../../shared/inventory/tool-index.ts';
import type { Side } from './side.ts';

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
  const isNowWhole = (tool: Tool): boolean => {
    const was = toolWithId(before.inventory, tool.id);
    return was !== undefined && before.weighing.figures(was).form !== 'whole' && after.weighing.figures(tool).sent;
  };
  if (!after.inventory.tools.some(isNowWhole)) return [];
  const what = before.inventory.loading === 'catalog' ? 'the catalog goes' : 'tool search ends';
  const sentence = `${whyDeferringEnds(changes, before, after)}, ${what}: every tool is then sent whole.`;
  return [{ sentence, explains: ({ loader }) => loader === true }];
};

function whyGroupingStops(changes: readonly Change[], servers: readonly string[]): string {
  if (changes.some(({ kind }) => kind === 'agent')) return "the subagent's rules name each one";
  const closed = changes.some((one) => one.kind === 'new-tools' && !one.enabled && servers.includes(one.name));
  return closed ? 'keeping new tools off takes a rule that names each one' : 'a rule then names each one';
}

const groupingStops: Finder = (changes, before, after) => {
  const asked = new Set(changes.filter(({ kind }) => kind === 'slim').map(({ name }) => name));
  const grouped = after.inventory.servers
    .filter(({ name, starts, slim }) => starts && slim && hidesNames(slim.mode) && !asked.has(name))
    .map(({ name }) => name);
  if (grouped.length === 0) return [];
  const freed = after.inventory.tools.filter((tool) => {
    const was = tool.enabled && !tool.inside ? toolWithId(before.inventory, tool.id) : undefined;
    return was?.inside !== undefined && was.enabled;
  });
  const servers = grouped.filter((name) => freed.some(({ server }) => server === name));
  const count = freed.filter(ofServers(servers)).length;
  if (count === 0) return [];
  const tools = count === 1 ? `${freed.find(ofServers(servers))?.name}` : plural(count, 'tool');
  const sentence = `Grouping stops for ${tools} of ${formatList(servers)}: ${whyGroupingStops(changes, servers)}, and a tool that a rule names is sent under its own name.`;
  return [{ sentence, explains: ofServers(servers) }];
};

function wakingSentence(server: Server, changes: readonly Change[], before: Side, after: Side): string {
  const { name, source, measuredAt } = server;
  const cost = formatTokens(measuredAt === null ? null : (after.weighing.shares.get(name)?.upfront ?? 0));
  if (changes.some((change) => change.kind === 'entry' && change.name === name))
    return `The server ${name} from ${source.file} is then loaded in its place (${cost}).`;
  const twins = before.inventory.servers.filter(
    (other) => other.starts && changes.some((change) => change.kind !== 'tool' && change.name === other.name),
  );
  const twin = twins.find(({ command }) => command === server.command) ?? twins[0];
  const subject = twin?.name ?? (changes[0] && labelOf(changes[0]).subject);
  const whose = source.scope === 'plugin' ? `A plugin's copy, ${name},` : `The server ${name} from ${source.file}`;
  return `${whose} is then loaded (${cost}): it gave way to ${subject} until now.`;
}

const serversWake: Finder = (changes, before, after) => {
  const isAsked = ({ name }: Server): boolean =>
    changes.some(
      (change) =>
        (change.kind === 'tool' && change.enabled && change.server === name) ||
        (change.name === name && (change.kind === 'server' || (change.kind === 'entry' && change.action !== 'remove'))),
    );
  const wakes = ({ name, starts, source }: Server): boolean => {
    const was = serverIn(before.inventory, name);
    return starts && (!was?.starts || was.source.file !== source.file || was.source.scope !== source.scope);
  };
  return after.inventory.servers
    .filter((server) => wakes(server) && !isAsked(server))
    .map((server) => ({
      sentence: wakingSentence(server, changes, before, after),
      explains: ofServers([server.name]),
    }));
};

export const causesOf: Finder = (changes, before, after) =>
  [deferringEnds, groupingStops, serversWake].flatMap((find) => find(changes, before, after));
