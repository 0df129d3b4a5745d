// `tare check`, for a pull request's comment or a job's summary.
import { formatDrift, profileVerdict } from '../../../shared/budget/team.ts';
import { formatCount } from '../../../shared/inventory/format.ts';
import type { Comparison } from '../../features/budget/comparison.ts';
import { type Heavy, sortOf } from '../../features/report/request.ts';
import type { Checked } from '../common/checking.ts';
import { type Block, blockMarkdown } from './blocks.ts';
import { commonBlocks, differenceBlocks, since } from './comparison-blocks.ts';
import { shownName } from './request-lines.ts';
import { budgetWords, profileOpening } from './verdict-words.ts';

/** GitHub takes a comment of 65,536 characters. The clients share these. */
const MOST = { rows: 300, sentences: 60 };

export interface ClientReport extends Checked {
  notes: string[];
  /** Empty unless it is over budget. */
  heaviest: Heavy[];
}

/** They hold names from the project and its servers. */
function quotedBlocks(sentences: readonly string[], most: number): Block[] {
  const more = sentences.length - most;
  return [
    ...sentences.slice(0, most).map((quoted) => ({ sentence: [{ quoted }] })),
    ...(more > 0 ? [{ sentence: [`… and ${formatCount(more)} more, which the text has.`] }] : []),
  ];
}

function budgetBlocks({ budgeting }: ClientReport): Block[] {
  if (!budgeting) return [];
  const { verdict, opening, figure, terms } = budgetWords(budgeting);
  return [{ sentence: [`${opening}: ${figure} (${terms}).`], style: verdict === 'under' ? 'good' : 'bad' }];
}

function profileBlocks({ profile }: ClientReport, most: number): Block[] {
  if (!profile) return [];
  const verdict = profileVerdict(profile);
  const sentence = [`${profileOpening(profile)} `, { quoted: profile.name }, '.'];
  return [
    { sentence, style: verdict === 'under' ? 'good' : 'bad' },
    ...quotedBlocks(profile.drift.map(formatDrift), most),
    ...(verdict === 'drift'
      ? [{ sentence: ['Write the profile into the files again: ', { quoted: 'tare sync' }] }]
      : []),
  ];
}

function heaviestBlocks({ figures, heaviest }: ClientReport): Block[] {
  const rows = heaviest.map((thing) => ({
    cells: [
      thing.server === null ? sortOf(thing) : { quoted: thing.server },
      { quoted: shownName(figures.inventory, thing) },
      formatCount(thing.tokens),
    ],
  }));
  return rows.length === 0 ? [] : [{ titles: ['', 'the heaviest', 'tokens'], numeric: [2], rows }];
}

export function checkMarkdown(clients: readonly ClientReport[], comparison: Comparison | null): string {
  const [rows, sentences] = [Math.floor(MOST.rows / clients.length), Math.floor(MOST.sentences / clients.length)];
  const sections = clients.flatMap((client, at): Block[] => {
    const { figures, budgeting, profile, notes } = client;
    const compared = comparison?.clients[at];
    return [
      { heading: [figures.inventory.client.title] },
      ...budgetBlocks(client),
      ...profileBlocks(client, sentences),
      ...(compared ? differenceBlocks(compared, budgeting?.budget.total, rows) : []),
      ...heaviestBlocks(client),
      ...quotedBlocks([...new Set([...notes, ...(profile?.doubts ?? [])])], sentences),
    ];
  });
  const opening = comparison
    ? [{ sentence: ['With what has changed ', ...since(comparison), '.'] }, ...commonBlocks(comparison)]
    : [];
  return ['## What the request carries', ...[...opening, ...sections].map(blockMarkdown)].join('\n\n');
}
