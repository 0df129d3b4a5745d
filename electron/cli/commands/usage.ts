import { formatItemUse, type ItemUse, itemUseOf } from '../../../shared/budget/item-use.ts';
import {
  formatCoverage,
  formatResults,
  formatUse,
  type ToolUse,
  USAGE_DAYS,
  type Usage,
  usesOf,
} from '../../../shared/budget/usage.ts';
import { formatCount, formatList, plainLine, plural } from '../../../shared/inventory/format.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { ITEM_KINDS, ITEM_LABELS, type Item } from '../../../shared/inventory/items.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import type { HistoryReader } from '../../clients/kit/history/history.ts';
import { toolUseIn } from '../../engine/read/tool-use.ts';
import { usageOf } from '../../engine/read/usage-watch.ts';
import { loadPriced, openContext } from '../common/context.ts';
import type { Options } from '../common/options.ts';
import { EXIT, print, printJson, warn } from '../common/output.ts';
import { problemLines } from '../common/problems.ts';
import { flagsOf, hint, repeatedFlags } from '../lines/hints.ts';
import { paragraph } from '../terminal/prose.ts';
import { type Line, styled } from '../terminal/style.ts';
import { layOut, type Row } from '../terminal/table.ts';

interface UsedTool {
  name: string;
  wireName: string;
  use: ToolUse | undefined;
}

interface Groups {
  servers: { name: string; listed: boolean; tools: UsedTool[] }[];
  builtins: UsedTool[];
  /** Called, and not in the inventory. */
  others: UsedTool[];
  items: { item: Item; use: ItemUse }[];
}

function groupsOf(inventory: Inventory, found: Usage | null, aliases: HistoryReader['aliases']): Groups {
  const uses = found ? usesOf(found) : new Map<string, ToolUse>();
  const toolsOf = (server: string | null): UsedTool[] =>
    inventory.tools
      .filter((tool) => tool.server === server)
      .map(({ name, wireName }) => ({ name, wireName, use: uses.get(wireName) }))
      .sort((a, b) => (b.use?.calls ?? 0) - (a.use?.calls ?? 0));
  const known = new Set([...inventory.tools.map(({ wireName }) => wireName), ...inventory.items.map(({ id }) => id)]);
  const isOther = ({ wireName }: ToolUse): boolean => {
    const names = aliases.find((group) => group.includes(wireName)) ?? [wireName];
    return wireName === names[0] && !names.some((name) => known.has(name));
  };
  return {
    servers: inventory.servers.map(({ name, measuredAt }) => ({
      name,
      listed: measuredAt !== null,
      tools: toolsOf(name),
    })),
    builtins: toolsOf(null),
    others: [...uses.values()].filter(isOther).map((use) => ({ name: use.wireName, wireName: use.wireName, use })),
    items: inventory.items
      .filter(({ kind }) => ITEM_LABELS[kind].hasUse)
      .map((item) => ({ item, use: itemUseOf(inventory, found, item) }))
      .sort((a, b) => (b.use.calls ?? 0) - (a.use.calls ?? 0)),
  };
}

const requestsPerQuestion = ({ requests, questions }: Usage): number => Number((requests / questions).toFixed(2));

function itemJson({ item: { kind, name, enabled }, use }: Groups['items'][number]): object {
  const { calls, lastUsed, exposure, unrecorded, isUnused: unused } = use;
  const last = lastUsed === null ? null : new Date(lastUsed).toISOString();
  return { kind, name, enabled, calls, lastUsed: last, new: exposure?.isNew ?? null, unused, unrecorded };
}

function usageJson({ servers, builtins, others, items }: Groups, found: Usage | null): object {
  const toolJson = ({ name, wireName, use }: UsedTool): object => ({
    name,
    wireName,
    calls: found && (use?.calls ?? 0),
    lastUsed: use ? new Date(use.lastUsed).toISOString() : null,
    results: use?.results ?? null,
  });
  return {
    coveredDays: found?.coveredDays ?? null,
    questions: found?.questions ?? null,
    requests: found?.requests ?? null,
    requestsPerQuestion: found && requestsPerQuestion(found),
    servers: servers.map(({ name, tools }) => ({ name, tools: tools.map(toolJson) })),
    builtins: builtins.map(toolJson),
    others: others.map(toolJson),
    items: items.map(itemJson),
  };
}

function coverageLines(found: Usage | null, everywhere: Usage | null, days: number): string[] {
  if (!found) {
    return [
      `There is no history from the last ${plural(days, 'day')}, so the use of every tool is unknown.`,
      ...(everywhere ? [`Other projects have ${formatCoverage(everywhere)}: add --all-projects.`] : []),
    ];
  }
  const each = formatCount(requestsPerQuestion(found));
  return [
    `The history covers ${formatCoverage(found)}.`,
    `That took ${plural(found.requests, 'request')} to the model, ${each} per question.`,
    ...(found.tools.some(({ results }) => results) ? ['What results added is an estimate from their size.'] : []),
  ];
}

interface Entry {
  name: string;
  calls: number;
  /** Its use in words, and what else its line says. */
  words: string;
  note: string;
}

const MOST_NAMES = 6;

/** With `folds`, those that had no call share a line for each reason. */
function sectionLines(sections: readonly [string, Entry[]][], folds: boolean): Line[] {
  const rowOf = ({ name, calls, words, note }: Entry): Row => ({
    cells: ['', name, styled(calls ? undefined : 'faint', words)],
    cost: folds ? undefined : calls || undefined,
    note,
  });
  const rowsOf = (entries: Entry[]): Row[] => entries.filter(({ calls }) => calls || !folds).map(rowOf);
  const linesOf = layOut(
    {},
    sections.flatMap(([, entries]) => rowsOf(entries)),
  );
  const foldedLines = (entries: Entry[]): Line[] => {
    const idle = entries.filter(({ calls }) => !calls);
    return [...new Set(idle.map(({ words }) => words))].flatMap((words) => {
      const names = idle.filter((entry) => entry.words === words).map(({ name }) => plainLine(name));
      return paragraph(`${words} (${formatCount(names.length)}): ${formatList(names, MOST_NAMES)}`, 'faint', '  ');
    });
  };
  return sections.flatMap(([title, entries]) => [
    '',
    styled('strong', title),
    ...linesOf(rowsOf(entries)),
    ...(folds ? foldedLines(entries) : []),
  ]);
}

function toolSections({ servers, builtins, others }: Groups, found: Usage | null, now: number): [string, Entry[]][] {
  const section = (title: string, tools: UsedTool[]): [string, Entry[]] => [
    title,
    tools.map(({ name, wireName, use }) => ({
      name,
      calls: use?.calls ?? 0,
      words: formatUse(found, wireName, now),
      note: use?.results ? formatResults(use.results) : '',
    })),
  ];
  return [
    ...servers.map(({ name, listed, tools }) =>
      section(`${plainLine(name)}${listed ? '' : ' · tools unknown: add --connect to list them'}`, tools),
    ),
    section('Built in', builtins),
    ...(others.length > 0 ? [section('Also called, and not among the tools above', others)] : []),
  ];
}

function itemSections({ items }: Groups, now: number): [string, Entry[]][] {
  const entryOf = ({ item, use }: Groups['items'][number]): Entry => ({
    name: item.name,
    calls: use.calls ?? 0,
    words: formatItemUse(use, now),
    note: item.enabled ? '' : 'off',
  });
  return ITEM_KINDS.flatMap((kind): [string, Entry[]][] => {
    const entries = items.filter(({ item }) => item.kind === kind).map(entryOf);
    return entries.length > 0 ? [[ITEM_LABELS[kind].title, entries]] : [];
  });
}

export async function usage(
  environment: Environment,
  options: Options & { days?: number; allProjects?: boolean; all?: boolean },
): Promise<number> {
  const { days = USAGE_DAYS, allProjects } = options;
  if (!Number.isSafeInteger(days) || days < 1)
    throw new TareError('usage', `--days takes a whole number above 0, such as ${USAGE_DAYS}.`);
  const context = await openContext(environment, options);
  const { client, project } = context.target;
  if (client.command === null)
    throw new TareError('usage', `Usage cannot be counted for ${client.title}: Tare cannot read its history.`);
  const priced = await loadPriced(context);
  const { inventory } = priced;
  const now = Date.now();
  const report = client.history && toolUseIn(await usageOf(context.engine.environment, context.target, days), priced);
  const everywhere = report?.everywhere ?? null;
  const found = allProjects ? everywhere : (report?.here ?? null);
  const groups = groupsOf(inventory, found, (await client.history?.())?.aliases ?? []);

  warn([...problemLines(inventory.problems), ...(report?.warnings ?? [])]);
  if (options.json) printJson({ client: client.id, days, ...usageJson(groups, found) });
  else {
    const heading = [styled('strong', client.title), ` in ${allProjects ? 'all projects' : project}`];
    const folds = process.stdout.isTTY && !options.all;
    const flags = flagsOf({ days: options.days, 'all-projects': allProjects }) + repeatedFlags(options);
    print([
      heading,
      '',
      ...coverageLines(found, everywhere, days),
      ...sectionLines(toolSections(groups, found, now), folds),
      ...sectionLines(itemSections(groups, now), folds),
      ...(folds ? ['', hint('For every name:', `tare usage --all${flags}`)] : []),
    ]);
  }
  return EXIT.done;
}
