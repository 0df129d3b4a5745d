import type { Advice } from '../../../shared/budget/advice.ts';
import { exposureOf, formatCoverage, hadNoCall, type UsageReport } from '../../../shared/budget/usage.ts';
import type { Change } from '../../../shared/changes/change.ts';
import { formatCount, formatPercent, formatTokens, plural } from '../../../shared/inventory/format.ts';
import { ITEM_LABELS } from '../../../shared/inventory/items.ts';
import type { JointAdvice } from '../../features/budget/advise.ts';
import type { Options } from '../common/options.ts';
import { paragraph } from '../terminal/prose.ts';
import { type Line, styled } from '../terminal/style.ts';
import { flagsOf, hint, repeatedFlags, shellWord } from './hints.ts';

const INDENT = '   ';
const MOST_NAMES = 6;

/** What comes before the names in the command that makes such a change. */
function openingOf(change: Change): string | null {
  if (change.kind === 'item') return `off --${ITEM_LABELS[change.item].flag}`;
  if (change.kind === 'tool') return `off ${change.server === null ? '--builtin' : shellWord(change.server)}`;
  if (change.kind === 'server') return 'off';
  return change.kind === 'slim' ? 'slim' : null;
}

/** Null where there is none, or it would be too long to read. */
function commandFor({ changes, savesLater }: Advice, options: Options): string | null {
  const [first] = changes;
  const opening = first && openingOf(first);
  if (!opening || changes.length > MOST_NAMES) return null;
  const ending =
    first.kind !== 'slim'
      ? flagsOf({ scope: options.scope })
      : flagsOf(savesLater === undefined ? { apply: true } : { 'max-result': first.settings.maxResult });
  return `tare ${opening} ${changes.map(({ name }) => shellWord(name)).join(' ')}${ending}${repeatedFlags(options)}`;
}

/** Without the history's length, which stands once above all the pieces. */
function briefDetail({ detail }: Advice, { here }: UsageReport): string {
  const [subject = '', rest] = here ? detail.split(hadNoCall(here)) : [];
  if (rest === undefined) return detail;
  return (/^(?:It$|Its \d)/.test(subject) ? rest : `${subject}.${rest}`).trim();
}

export function pieceLines(
  piece: Advice,
  place: number,
  isTaken: boolean,
  usage: UsageReport,
  options: Options,
): Line[] {
  const { title, saves, savesLater, isUnsure, changes } = piece;
  const figure = saves > 0 ? ` · saves ${formatTokens(saves)}` : savesLater ? ' · saves later, not up front' : '';
  const command = commandFor(piece, options);
  const leftOut = isUnsure ? 'Yours to judge, so --apply leaves it out.' : 'It saves nothing beside those above.';
  const detail = `${briefDetail(piece, usage)} ${isTaken || changes.length === 0 ? '' : leftOut}`.trim();
  return [
    ...paragraph(`${place}. ${title}${figure}`, 'strong'),
    ...(detail ? paragraph(detail, undefined, INDENT) : []),
    ...(command ? [[INDENT, styled('accent', command)]] : []),
    '',
  ];
}

export function evidenceLines({ here }: UsageReport): Line[] {
  if (!here) return paragraph('With no history here, Tare cannot tell what goes unused.');
  if (exposureOf(here, []).telling) return paragraph(`The history here covers ${formatCoverage(here)}.`);
  return paragraph(`The history covers only ${formatCoverage(here)}, too little to tell what goes unused.`);
}

export function jointLines(
  { taken, saves }: JointAdvice,
  before: number,
  options: Options & { days?: number },
): Line[] {
  const which =
    taken.length === 1 ? 'the one piece that is safe saves' : `${plural(taken.length, 'piece')} together save`;
  const figures = `${formatTokens(saves)}, ${formatPercent(saves, before)}: ${formatCount(before)} → ${formatCount(before - saves)}`;
  const flags = flagsOf({ scope: options.scope, days: options.days }) + repeatedFlags(options);
  return [
    ...paragraph(`In all, ${which} ${figures}.`, 'strong'),
    hint('Nothing was written. To see each change:', `tare advise --apply --dry-run${flags}`),
    hint('To write them:', `tare advise --apply${flags}`),
  ];
}
