// The reports of `tare list`.

import { cautionLines } from '../../../shared/budget/unverified.ts';
import { formatUse } from '../../../shared/budget/usage.ts';
import { weighSaved } from '../../../shared/changes/selection.ts';
import { formatCount, formatList, formatServerState, plainLine, plural } from '../../../shared/inventory/format.ts';
import { type Inventory, type Server, type ServerState, toolId } from '../../../shared/inventory/inventory.ts';
import { isSlimmed, slimWords } from '../../../shared/inventory/slim-settings.ts';
import { toolsOf, toolWithId } from '../../../shared/inventory/tool-index.ts';
import type { Weighing } from '../../../shared/totals/totals.ts';
import { basisLines, clientTitle, headline, sessionLines } from '../../features/report/headline.ts';
import { countOf, entriesOf, isMeasured, sizeOf, type ToolEntry } from '../../features/report/parts.ts';
import { type Heavy, heaviestOf, heavyItems, heavyTools } from '../../features/report/request.ts';
import type { Options } from '../common/options.ts';
import { problemLines } from '../common/problems.ts';
import { paragraph } from '../terminal/prose.ts';
import { type Line, type Style, styled } from '../terminal/style.ts';
import { layOut, type Row, table } from '../terminal/table.ts';
import { hint, repeatedFlags, savingsHint, shellWord, waysDown } from './hints.ts';
import { briefNote, type Extras, heavyLines, itemSections, outsideLines, requestLines } from './request-lines.ts';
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

/** With `most`, the lighter servers share a row, and the built-ins are left to the table of the request. */
function summary(
  inventory: Inventory,
  { shares, totals, defers, figures }: Weighing,
  now: number,
  most = Infinity,
): Line[] {
  const counts = (upfront: number | null, loaded: number | null): string[] =>
    (defers ? [loaded, upfront] : [upfront]).map(countOf);
  // The client's share holds what it sends only with servers, such as its resource tools. That counts as theirs.
  const own = { upfront: totals.upfront - totals.mcpUpfront, loaded: totals.loaded - totals.mcpLoaded };
  const client = shares.get(null) ?? own;
  const brought = [client.upfront - own.upfront, client.loaded - own.loaded] as const;
  const broughtIn: Row[] = brought.some(Boolean)
    ? [
        {
          cells: [brought[0] < 0 ? 'Built-ins that give way' : 'Built-ins added for them', '', ...counts(...brought)],
          cost: brought[0],
        },
      ]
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
  const rest = servers.slice(most);
  const ofRest = rest.every(({ cost }) => cost === undefined)
    ? null
    : rest.reduce((sum, { cost }) => sum + (cost ?? 0), 0);
  const total = (title: string, upfront: number, loaded: number, isPartial: boolean): Row => ({
    cells: [title, '', ...(isPartial && loaded === 0 ? counts(null, null) : counts(upfront, loaded))],
    note: isPartial && loaded > 0 ? 'and what is unknown' : '',
    style: 'strong',
  });
  return table({ titles: ['', 'tools on', ...(defers ? ['loaded'] : []), 'up front'], numeric: [1, 2, 3] }, [
    ...servers.slice(0, most),
    ...(rest.length > 0
      ? [{ cells: [`${formatCount(rest.length)} more`, '', ...(defers ? [''] : []), countOf(ofRest)], cost: ofRest }]
      : []),
    ...broughtIn,
    total('MCP servers alone', totals.mcpUpfront, totals.mcpLoaded, totals.unknown > 0),
    ...(most === Infinity || inventory.unverified
      ? [
          rowOf(null),
          total('All tools', totals.upfront, totals.loaded, totals.unknown > 0 || inventory.unverified === true),
        ]
      : []),
  ]);
}

function nextSteps({ servers, model, unverified }: Inventory, options: Options): Line[] {
  const savings = savingsHint(options);
  if (servers.some(({ state }) => state === 'not-connected'))
    return [hint('To measure the servers:', `tare list --connect${repeatedFlags(options)}`)];
  const hasTools = servers.some(({ starts, measuredAt }) => starts && measuredAt !== null);
  // Advice weighs Slim and the servers beside all the rest.
  if (!unverified) return [savings];
  if (!hasTools) return [];
  return [savings, ...waysDown(` --budget ${model.window === null ? '16K' : '10%'} --mcp-only`, options)];
}

const titleOf = (inventory: Inventory): Line[] => [
  [styled('strong', clientTitle(inventory)), ` in ${inventory.project}`],
];

const prose = (sentences: readonly string[], style?: Style): Line[] =>
  sentences.flatMap((text) => paragraph(text, style));

const spaced = (sections: readonly Line[][]): Line[] =>
  sections.filter((lines) => lines.length > 0).flatMap((lines, index) => (index === 0 ? lines : ['', ...lines]));

/** Every line. It scrolls, so the totals come last. */
export function reportLines(inventory: Inventory, options: Options, extras: Extras): Line[] {
  const weighing = weighSaved(inventory);
  return spaced([
    titleOf(inventory),
    ...toolSections(inventory, weighing, extras.now),
    ...itemSections(inventory, weighing, extras),
    summary(inventory, weighing, extras.now),
    prose(headline(inventory, weighing)),
    requestLines(inventory, weighing),
    outsideLines(inventory, extras),
    prose(problemLines(inventory.problems), 'caution'),
    nextSteps(inventory, options),
  ]);
}

/** The rows or entries that each part of the short report may have. */
const MOST = { things: 10, servers: 6, troubles: 3, linesOfTrouble: 6, problems: 3 };

function heaviestLines(inventory: Inventory, weighing: Weighing, extras: Extras): Line[] {
  const all = [...heavyTools(inventory, weighing, 'upfront'), ...heavyItems(inventory, weighing)];
  const things = heaviestOf(all, MOST.things).filter(({ tokens }) => tokens > 0);
  const noteOf = ({ kind, server, name }: Heavy): string => {
    if (kind !== 'tool') return briefNote(inventory, { kind, name }, extras);
    const tool = toolWithId(inventory, toolId({ server, name }));
    return tool && extras.usage ? formatUse(extras.usage, tool.wireName, extras.now) : '';
  };
  return things.length > 0 ? [styled('strong', 'The heaviest'), ...heavyLines(inventory, things, noteOf)] : [];
}

/** The servers that need a person's eye. */
function troubleLines({ servers }: Inventory, now: number): Line[] {
  const troubled = servers.filter(
    ({ starts, state, warnings, arrived, update }) =>
      starts && ((state !== 'connected' && state in STATE_STYLES) || warnings.length + arrived.length > 0 || update),
  );
  const others = troubled.slice(MOST.troubles).map(({ name }) => name);
  return [
    ...troubled.slice(0, MOST.troubles).flatMap((server): Line[] => {
      const state = styled(STATE_STYLES[server.state], formatServerState(server, now));
      const details = detailsOf(server, now);
      const cut = details.length > MOST.linesOfTrouble ? [styled('faint', '  --all has the rest.')] : [];
      return [
        [styled('strong', plainLine(server.name)), ' · ', state],
        ...details.slice(0, MOST.linesOfTrouble),
        ...cut,
      ];
    }),
    ...(others.length > 0 ? paragraph(`--all has more on ${formatList(others)}.`, 'caution') : []),
  ];
}

/** A screen or two, however much there is. */
export function shortReportLines(inventory: Inventory, options: Options, extras: Extras): Line[] {
  const weighing = weighSaved(inventory);
  const problems = problemLines(inventory.problems);
  const more = problems.length - MOST.problems;
  return spaced([
    titleOf(inventory),
    requestLines(inventory, weighing),
    heaviestLines(inventory, weighing, extras),
    inventory.servers.length > 0 ? summary(inventory, weighing, extras.now, MOST.servers) : [],
    troubleLines(inventory, extras.now),
    [
      ...outsideLines(inventory, extras),
      ...prose([...cautionLines(inventory, weighing), ...sessionLines(inventory)]),
      ...prose([inventory.loadingNote, ...basisLines(inventory)], 'faint'),
    ],
    prose(
      [...problems.slice(0, MOST.problems), ...(more > 0 ? [`--all has ${plural(more, 'more problem')}.`] : [])],
      'caution',
    ),
    [hint('For every tool and item:', `tare list --all${repeatedFlags(options)}`), ...nextSteps(inventory, options)],
  ]);
}
