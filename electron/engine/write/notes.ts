import { cautionLines } from '../../../shared/budget/unverified.ts';
import { type Change, changeId } from '../../../shared/changes/change.ts';
import { formatList, formatTokens } from '../../../shared/inventory/format.ts';
import { causesOf } from './causes.ts';
import { isAskedIn, pairsOf, type Side, type ToolPair } from './side.ts';

/** More tools than this share one sentence. */
const MOST_LINES = 3;

const sentence = (pairs: readonly ToolPair[], words: (names: string) => string): string[] =>
  pairs.length === 0 ? [] : [words(formatList(pairs.map(({ tool }) => tool.name)))];

function growthOf(grown: readonly ToolPair[]): string[] {
  if (grown.length <= MOST_LINES)
    return grown.map(
      ({ tool, old, now }) => `${tool.name} grows from ${formatTokens(old.tokens)} to ${formatTokens(now.tokens)}.`,
    );
  const added = grown.reduce((sum, { old, now }) => sum + (now.tokens ?? 0) - (old.tokens ?? 0), 0);
  return sentence(grown, (names) => `${names} grow by ${formatTokens(added)} together.`);
}

/** What else happens to the request, in sentences, beyond what has a cause named. */
export function notesOn(changes: readonly Change[], before: Side, after: Side): string[] {
  const [asked, isAsked] = [new Set(changes.map(changeId)), isAskedIn(changes)];
  const causes = causesOf(changes, before, after);
  const pairs = pairsOf(before)(after);
  const unexplained = pairs.filter(({ tool }) => !causes.some((cause) => cause.explains(tool)));
  const unasked = unexplained.filter(({ tool, old, now }) => old.sent !== now.sent && !isAsked(tool));
  const switchedOn = pairs.filter(({ tool, was }) => tool.enabled && !was.enabled && asked.has(tool.id));
  return [
    ...sentence(
      unasked.filter(({ old }) => old.sent),
      (names) => `Also leaves the request: ${names}.`,
    ),
    ...sentence(
      unasked.filter(({ now }) => now.sent),
      (names) => `Also joins the request: ${names}.`,
    ),
    ...growthOf(
      unexplained.filter(
        ({ tool, old, now }) => now.sent && (now.tokens ?? 0) > (old.tokens ?? 0) && !asked.has(`slim:${tool.server}`),
      ),
    ),
    ...cautionLines(after.inventory, after.weighing),
    ...sentence(
      switchedOn.filter(({ tool, was }) => was.autonomy === 'runs' && tool.autonomy === 'asks'),
      (names) => `Back as Asks, so that switching on grants nothing new: ${names}.`,
    ),
    ...sentence(
      switchedOn.filter(({ now }) => !now.sent),
      (names) => `Still not sent, since a server or tool that it needs is off: ${names}.`,
    ),
  ];
}
