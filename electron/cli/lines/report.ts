// The report of `tare list`. A long one scrolls, so the totals come last.
import { weighSaved } from '../../../shared/changes/selection.ts';
import { formatCount, formatServerState, plainLine } from '../../../shared/inventory/format.ts';
import type { Inventory, Server, ServerState } from '../../../shared/inventory/inventory.ts';
import { isSlimmed, slimWords } from '../../../shared/inventory/slim-settings.ts';
import { toolsOf } from '../../../shared/inventory/tool-index.ts';
import type { Weighing } from '../../../shared/totals/totals.ts';
import { clientTitle, headline } from '../../features/report/headline.ts';
import { countOf, entriesOf, isMeasured, sizeOf, type ToolEntry } from '../../features/report/parts.ts';
import type { Options } from '../common/options.ts';
import { problemLines } from '../common/problems.ts';
import { paragraph } from '../terminal/prose.ts';
import { type Line, type Style, styled } from '../terminal/style.ts';
import { gauge, layOut, type Row, table } from '../terminal/table.ts';
import { hint, repeatedFlags, shellWord, waysDown } from './hints.ts';
import { arrivalLines, updateLines } from './server-updates.ts';

const STATE_STYLES: Partial<Record<ServerState, Style>> = {
  connected: 'good',
  failed: 'bad',
  untrusted: 'caution',
  'needs-sign-in': 'caution',
};

function toolRow({ tool, sent, tokens, upfront, note }: ToolEntry, { defers }: Weighing): Row {
  const row = styled('faint', tool.guessed ? `${tool.row} (guessed)` : tool.row);
  return {
    cells: ['', sent ? 'on' : 'off', tool.name, row, ...(defers ? [countOf(upfront)] : []), countOf(tokens)],
    cost: tokens,
    note,
    style: sent ? undefined : 'faint',
  };
}

function detailsOf(server: Server, now: number): Line[] {
  const { error, offBy, state, signIn, slim } = server;
  const sentences = [
    ...(offBy ? [`Off by ${offBy.text} in ${offBy.file}`] : []),
    ...(error ? [`Command: ${server.command}`, error.message, ...error.stderr.map((line) => `| ${line}`)] : []),
    ...(state === 'untrusted'
      ? [`This project decides what it runs: ${server.command}`, 'If you trust that, add --connect --trust.']
      : []),
    ...(signIn?.problem ? [signIn.problem] : []),
    ...(state === 'needs-sign-in' && signIn ? [`Run: tare sign-in ${shellWord(server.name)}`] : []),
    ...(slim && isSlimmed(slim) ? [`Slim: ${slimWords(slim)}. The figure is that of the gateway's tools.`] : []),
    ...server.warnings,
  ];
  const updates = [...arrivalLines(server), ...(server.update ? updateLines(server.update, now) : [])];
  return [...sentences.flatMap((text) => paragraph(text, undefined, '  ')), ...updates.map((line) => `  ${line}`)];
}

/** One for each server, and one for the built-ins. Their columns and bars line up. */
function toolSections(inventory: Inventory, weighing: Weighing, now: number): Line[][] {
  const sections = [...inventory.servers, null].map((server) => ({
    server,
    rows: entriesOf(toolsOf(inventory, server?.name ?? null), weighing).map((entry) => toolRow(entry, weighing)),
  }));
  const titles = ['', '', 'tool', 'row', ...(weighing.defers ? ['up front'] : []), 'tokens'];
  const linesOf = layOut(
    { titles, numeric: [4, 5] },
    sections.flatMap(({ rows }) => rows),
  );
  return sections.map(({ server, rows }) => {
    const size = ` · ${sizeOf(inventory, server?.name ?? null, weighing)}`;
    if (!server) return [[styled('strong', 'Built in'), size], ...linesOf(rows)];
    const state = styled(STATE_STYLES[server.state], formatServerState(server, now));
    return [
      [styled('strong', plainLine(server.name)), ' · ', state, size],
      ...detailsOf(server, now),
      ...linesOf(rows),
    ];
  });
}

function summary(inventory: Inventory, { shares, totals, defers, figures }: Weighing, now: number): Line[] {
  const counts = (upfront: number | null, loaded: number | null): string[] =>
    (defers ? [loaded, upfront] : [upfront]).map(countOf);
  // The client's share holds what it sends only with servers, such as its resource tools. That counts as theirs.
  const own = { upfront: totals.upfront - totals.mcpUpfront, loaded: totals.loaded - totals.mcpLoaded };
  const client = shares.get(null) ?? own;
  const brought = [client.upfront - own.upfront, client.loaded - own.loaded] as const;
  const broughtIn: Row[] = brought.some(Boolean)
    ? [{ cells: ['Brought in by them', '', ...counts(...brought)], cost: brought[0] }]
    : [];
  const rowOf = (server: Server | null): Row => {
    const [name, title] = [server?.name ?? null, server?.name ?? 'Built in'];
    const isUsual = !server || server.state === 'connected' || server.state === 'cached';
    const note = isUsual ? '' : formatServerState(server, now);
    if (server?.starts === false) return { cells: [title, '0', ...counts(0, 0)], note, style: 'faint' };
    if (!isMeasured(inventory, name)) return { cells: [title, '', ...counts(null, null)], note };
    const tools = toolsOf(inventory, name);
    const on = tools.filter((tool) => figures(tool).sent).length;
    const { upfront = 0, loaded = 0 } = (server ? shares.get(name) : own) ?? {};
    const size = on === tools.length ? formatCount(on) : `${formatCount(on)} of ${formatCount(tools.length)}`;
    return { cells: [title, size, ...counts(upfront, loaded)], cost: upfront, note };
  };
  const servers = inventory.servers.map(rowOf).sort((one, other) => (other.cost ?? -1) - (one.cost ?? -1));
  const total = (title: string, upfront: number, loaded: number, isPartial: boolean): Row => ({
    cells: [title, '', ...(isPartial && loaded === 0 ? counts(null, null) : counts(upfront, loaded))],
    note: isPartial && loaded > 0 ? 'and what is unknown' : '',
    style: 'strong',
  });
  return table({ titles: ['', 'tools on', ...(defers ? ['loaded'] : []), 'up front'], numeric: [1, 2, 3] }, [
    ...servers,
    ...broughtIn,
    total('MCP servers alone', totals.mcpUpfront, totals.mcpLoaded, totals.unknown > 0),
    rowOf(null),
    total('All tools', totals.upfront, totals.loaded, totals.unknown > 0 || inventory.unverified === true),
  ]);
}

function totalLines(inventory: Inventory, weighing: Weighing): Line[] {
  const [total = '', ...notes] = headline(inventory, weighing);
  const { window } = inventory.model;
  return [
    ...paragraph(total, 'strong'),
    ...(window === null || weighing.totals.upfront === 0 ? [] : gauge(weighing.totals.upfront / window, 'accent')),
    ...notes.flatMap((note) => paragraph(note)),
  ];
}

function nextSteps({ servers, model }: Inventory, options: Options): Line[] {
  if (servers.some(({ state }) => state === 'not-connected'))
    return [hint('To measure the servers:', `tare list --connect${repeatedFlags(options)}`)];
  if (!servers.some(({ starts, measuredAt }) => starts && measuredAt !== null)) return [];
  return waysDown(` --budget ${model.window === null ? '16K' : '10%'} --mcp-only`, options);
}

export function reportLines(inventory: Inventory, options: Options, now: number): Line[] {
  const weighing = weighSaved(inventory);
  const sections: Line[][] = [
    [[styled('strong', clientTitle(inventory)), ` in ${inventory.project}`]],
    ...toolSections(inventory, weighing, now),
    summary(inventory, weighing, now),
    totalLines(inventory, weighing),
    problemLines(inventory.problems).flatMap((line) => paragraph(line, 'caution')),
    nextSteps(inventory, options),
  ];
  return sections.filter((lines) => lines.length > 0).flatMap((lines, index) => (index === 0 ? lines : ['', ...lines]));
}
