// The guard's one line.
import { countsLoaded, TOTAL_TITLES, type TotalName } from '../../../shared/budget/budget.ts';
import { formatList, formatShort } from '../../../shared/inventory/format.ts';
import { groupedBy } from '../../base/collections.ts';
import type { Findings, HeldCheck } from './guard-findings.ts';
import type { Part } from './guard-parts.ts';

const MOST_CAUSES = 2;
/** A further cause is named where it is at least this share of the first. */
const WORTH_NAMING = 0.25;

const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** By label, the largest first: what the parts that this total counts have gained since `baseline`. */
function gainsOf(parts: Part[], total: TotalName, baseline: Findings['baseline']): [string, number][] {
  const figure = countsLoaded(total) ? 'loaded' : 'upfront';
  const counted = parts.filter(({ kind, size }) => size && (kind === 'server' || total === 'request'));
  const gainOf = ({ id, size }: Part): number => (size?.[figure] ?? 0) - (baseline[id]?.[figure] ?? 0);
  return [...groupedBy(counted, ({ label }) => label)]
    .map(([label, own]): [string, number] => [label, own.reduce((sum, part) => sum + gainOf(part), 0)])
    .filter(([, tokens]) => tokens > 0)
    .sort(([, one], [, other]) => other - one);
}

function addedBy(gains: [string, number][]): string {
  const named = gains.slice(0, MOST_CAUSES).filter(([, tokens]) => tokens >= (gains[0]?.[1] ?? 0) * WORTH_NAMING);
  const clauses = named.map(([label, tokens]) => `${label} added ~${formatShort(tokens)}`);
  return named.length > 0 ? `${capitalized(formatList(clauses))}.` : '';
}

/** What has grown, if the project would be within its budget without that. Else the heaviest that could go. */
function causeOfExcess(parts: Part[], total: TotalName, excess: number, baseline: Findings['baseline']): string {
  const covers = (gains: [string, number][]): boolean => gains.reduce((sum, [, tokens]) => sum + tokens, 0) >= excess;
  const gains = gainsOf(parts, total, baseline);
  if (covers(gains)) return addedBy(gains);
  const own = gainsOf(
    parts.filter(({ kind }) => kind !== 'client'),
    total,
    {},
  );
  const [label, tokens] = own[0] ?? [];
  if (tokens === undefined || !covers(own)) return 'The client alone sends more than that.';
  return `The heaviest addition is ${label}, at ~${formatShort(tokens)}.`;
}

function overSentences({ check, parts }: HeldCheck, baseline: Findings['baseline']): string[] {
  const { owner, budget, used, atLeast } = check;
  const limit = check.limit ?? 0;
  const figure = `${atLeast ? 'at least ' : ''}~${formatShort(used)} of ${formatShort(limit)} tokens`;
  return [
    `over ${owner === 'team' ? "the team's" : 'your'} budget, with ${figure} for ${TOTAL_TITLES[budget.total]}.`,
    causeOfExcess(parts(), budget.total, used - limit, baseline),
  ];
}

/** Undefined where there is nothing to say. */
export function lineOf(findings: Findings, parts: Part[], client: string): string | undefined {
  const { baseline, over, growth, unknown } = findings;
  const grew =
    growth && `the request here grew from ~${formatShort(growth.from)} to ~${formatShort(growth.to)} tokens.`;
  const grown = addedBy(gainsOf(parts, 'request', baseline));
  const overs = over ? overSentences(over, baseline) : [];
  const labels = [...new Set(unknown.map(({ label }) => label))];
  const [verb, owner] = labels.length === 1 ? ['is', 'its'] : ['are', 'their'];
  const [first, ...others] = [
    ...overs,
    ...(grew && !overs.includes(grown) ? [grew, grown] : []),
    labels.length > 0 && `${formatList(labels, 3)} ${verb} new or changed, and ${owner} size is unknown.`,
  ].flatMap((sentence) => sentence || []);
  if (first === undefined) return undefined;
  const next = labels.length > 0 ? 'list --connect' : over ? 'check' : 'list';
  return ['Tare:', first, ...others.map(capitalized), `See: tare ${next} --client ${client}`].join(' ');
}
