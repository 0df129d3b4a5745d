// The report of `tare measure`, before it is laid out for a terminal or as Markdown.
import { formatCount, formatList, plural } from '../../../shared/inventory/format.ts';
import { groupedBy } from '../../base/collections.ts';
import { labelOf } from '../../features/measure/baseline.ts';
import type { Gate } from '../../features/measure/gates.ts';
import { isListed, type ListedRun, type Run, type ServerMeasurement } from '../../features/measure/measurement.ts';
import type { Advice } from '../../features/measure/ranked-hints.ts';
import { FIELDS } from '../../features/measure/tool-sizes.ts';
import { type Block, type BlockRow, type Phrase, signed } from './blocks.ts';

const FIELD_TITLES = ['description', 'input schema', 'the rest'];
const NAMED_TOOLS = 4;
const VERDICTS = {
  within: ['Within', 'good'],
  over: ['Over', 'bad'],
  unknown: ['Not known to be within', 'caution'],
} as const;

const figure = (tokens: number | null): string => (tokens === null ? 'unknown' : formatCount(tokens));
const under = ({ env }: Run): Phrase[] => (labelOf(env) ? [' with ', { quoted: labelOf(env) }] : []);

function runsTable({ runs, counter }: ServerMeasurement): Block {
  const rows = runs.map((run): BlockRow => {
    const label = { quoted: labelOf(run.env) };
    if (!isListed(run)) return { cells: [label, 'failed'], style: 'bad' };
    const counts = [run.tools, run.chars, run.tokens].map(formatCount);
    return {
      cells: [label, ...counts, `${Math.round(run.reduction * 100)}%`, figure(run.loaded)],
      cost: runs.length > 1 ? run.tokens : null,
    };
  });
  const titles = ['', 'tools', 'characters', `tokens (${counter})`, 'reduction', 'loaded'];
  return { titles, numeric: [1, 2, 3, 4, 5], rows };
}

function capped(table: Extract<Block, { rows: unknown }>, most: number): Block[] {
  const more = table.rows.length - most;
  if (more <= 0) return [table];
  const sentence = [`… and ${formatCount(more)} more, which --all shows.`];
  return [
    { ...table, rows: table.rows.slice(0, most) },
    { sentence, style: 'faint' },
  ];
}

function toolBlocks(run: ListedRun, most: number): Block[] {
  const special = new Set(run.onlyForSomeClients);
  const rows = run.byTool.map(({ name, loaded, fields }) => ({
    cells: [{ quoted: name }, ...FIELDS.map((field) => figure(fields[field])), figure(loaded)],
    cost: loaded,
    note: special.has(name) ? ['some clients only'] : [],
  }));
  const sum = `Loaded, it takes ${plural(run.loaded, 'token')}: ${figure(run.loaded - run.instructions)} for the names, descriptions and input schemas of ${plural(rows.length, 'tool')}, and ${figure(run.instructions)} for its instructions.`;
  return [
    { heading: ['Each tool', ...under(run)] },
    ...capped({ titles: ['tool', ...FIELD_TITLES, 'loaded'], numeric: [1, 2, 3, 4], rows }, most),
    { sentence: [`${sum} The gates go by this figure.`] },
  ];
}

function clientBlocks(run: ListedRun): Block[] {
  const rows = run.byClient.map(({ title, clientVersion, unverified, model, tools, upfront, loaded }) => ({
    cells: [
      title,
      unverified ? 'not verified' : clientVersion,
      { quoted: model ?? '' },
      ...[tools, upfront, loaded].map(figure),
    ],
    cost: upfront,
  }));
  const once =
    'Every client got the same list when the baseline was saved, so the server was asked once. Without --baseline, or with --save, it is asked as each client.';
  return [
    { heading: [`What ${run.askedOnce ? 'this list' : 'it'} adds to a request`, ...under(run)] },
    { titles: ['client', 'version', 'model', 'tools', 'up front', 'loaded'], numeric: [3, 4, 5], rows },
    ...(run.askedOnce ? [{ sentence: [once], style: 'faint' as const }] : []),
  ];
}

function treatmentBlocks({ byClient }: ListedRun): Block[] {
  const rows = byClient.flatMap(({ title, treatments }) => {
    const groups = groupedBy(treatments, ({ kind, detail }) => (kind === 'renamed' ? kind : `${kind}: ${detail}`));
    return [...groups.values()].flatMap((group): BlockRow[] =>
      group.slice(0, 1).map(({ kind, detail }) => {
        const names = group.map((one) => (kind === 'renamed' ? `${one.tool} → ${one.detail}` : one.tool)).join(', ');
        return { cells: [title, kind], note: [{ quoted: kind === 'renamed' ? names : `${names} (${detail})` }] };
      }),
    );
  });
  if (rows.length === 0) return [];
  return [
    { heading: ['Tools that a client cuts, renames or drops'] },
    { titles: ['client', ''], noteTitle: 'tools', numeric: [], rows },
  ];
}

function adviceBlocks(advice: readonly Advice[]): Block[] {
  const rows = advice.map(({ text, saves, tools }) => {
    const names = tools.map(({ name, parameter }) => (parameter === undefined ? name : `${name}.${parameter}`));
    return {
      cells: [saves > 0 ? figure(saves) : ''],
      note: [`${text} In `, { quoted: formatList(names, NAMED_TOOLS) }, '.'],
    };
  });
  if (rows.length === 0) return [];
  return [{ heading: ["For the server's author"] }, { titles: ['saves'], noteTitle: 'hint', numeric: [0], rows }];
}

function changeBlocks(run: ListedRun, most: number): Block[] {
  if (!run.changes) return [];
  const heading = { heading: ['Since the baseline', ...under(run)] };
  if (run.changes.length === 0) return [heading, { sentence: ['No size has changed.'] }];
  const rows = run.changes.map(({ kind, name, change, loaded, fields }) => ({
    cells: [
      kind === 'tool' ? { quoted: name } : '(instructions)',
      change,
      ...FIELDS.map((field) => (fields?.[field] ? signed(fields[field]) : '')),
      signed(loaded),
    ],
  }));
  return [heading, ...capped({ titles: ['tool', '', ...FIELD_TITLES, 'loaded'], numeric: [2, 3, 4, 5], rows }, most)];
}

function findingOf({ gate, figure: tokens, limit, tools = [] }: Gate): Phrase[] {
  const limited = `${figure(limit)} allowed`;
  if (gate === 'budget') return [`${plural(tokens, 'token')} loaded, ${limited}.`];
  if (gate === 'max-growth')
    return [
      `${signed(tokens)} loaded since the baseline, ${limited}.${tokens > limit ? ' If that is meant, renew the baseline with --save.' : ''}`,
    ];
  const heaviest = `the heaviest tool takes ${plural(tokens, 'token')} loaded, ${limited}.`;
  return tools.length === 0 ? [heaviest] : [`${heaviest} Shorten `, { quoted: tools.join(', ') }, '.'];
}

const gateBlocks = (run: ListedRun): Block[] =>
  run.gates.map((gate) => {
    const [verdict, style] = VERDICTS[gate.verdict];
    return { sentence: [`${verdict} --${gate.gate}`, ...under(run), ': ', ...findingOf(gate)], style };
  });

/** A table of tools shows `most` of them. The `verdicts` are apart, since a terminal is read from its end and a page from its top. */
export function measureBlocks(measurement: ServerMeasurement, most: number): { details: Block[]; verdicts: Block[] } {
  const { runs, fullest, advice } = measurement;
  const listed = runs.filter(isListed);
  const gates = listed.flatMap(gateBlocks);
  const ofFullest = fullest
    ? [...toolBlocks(fullest, most), ...clientBlocks(fullest), ...treatmentBlocks(fullest)]
    : [];
  return {
    details: [runsTable(measurement), ...ofFullest, ...adviceBlocks(advice)],
    verdicts: [
      ...listed.flatMap((run) => changeBlocks(run, most)),
      ...(gates.length > 0 ? [{ heading: ['Gates'] }, ...gates] : []),
    ],
  };
}
