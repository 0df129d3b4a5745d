import { formatCount, plainLine } from '../../../shared/inventory/format.ts';
import type { ItemFault, KindCheck, ToolCheck, Verification } from '../../../shared/verification.ts';
import type { Environment } from '../../base/environment.ts';
import { verify } from '../../features/verify/verify.ts';
import { loadPriced, openRowlessContext } from '../common/context.ts';
import { type Options, timeoutOf } from '../common/options.ts';
import { EXIT, print, printJson, warn } from '../common/output.ts';
import { withProgress } from '../terminal/progress.ts';
import { paragraph } from '../terminal/prose.ts';
import { type Line, type Style, styled } from '../terminal/style.ts';
import { table } from '../terminal/table.ts';

const STATUS: Record<Verification['outcome'], number> = {
  matches: EXIT.done,
  differs: EXIT.over,
  incomplete: EXIT.unmeasured,
  'not-run': EXIT.unmeasured,
};

const RESULTS: Record<(ToolCheck | KindCheck | ItemFault)['result'], [style: Style, words: string]> = {
  match: ['good', 'matches'],
  differs: ['bad', 'DIFFERS'],
  'off-yet-sent': ['bad', 'OFF YET SENT'],
  missing: ['bad', 'MISSING'],
  reworded: ['caution', 'worded otherwise'],
  learnt: ['caution', 'learnt'],
  unseen: ['caution', 'not seen'],
};

const cellOf = ({ presence, tokens }: ToolCheck['sent']): string =>
  presence === 'absent' ? 'not sent' : presence === 'search' ? 'by search' : formatCount(tokens);

function kindLines({ kinds, request }: Verification): Line[] {
  if (!request) return [];
  const rows = [
    ...kinds.map(({ title, expected, sent, result }) => ({
      cells: [title, formatCount(expected), formatCount(sent), styled(...RESULTS[result])],
    })),
    { cells: ['Whole request', formatCount(request.expected), formatCount(request.sent), ''] },
  ];
  const faults = kinds.flatMap(({ kind, faults }) =>
    faults.map(({ name, result, note }) => ({ cells: [kind, name, styled(...RESULTS[result])], note })),
  );
  return [
    '',
    ...table({ titles: ['kind', 'Tare', 'sent'], numeric: [1, 2] }, rows),
    ...(faults.length > 0 ? ['', ...table({}, faults)] : []),
  ];
}

function linesOf(verification: Verification): Line[] {
  const { tools, unseen, isolated, outcome, summary } = verification;
  // A long table scrolls, so what needs a look comes last.
  const ordered = tools.toSorted((one, other) => Number(one.result !== 'match') - Number(other.result !== 'match'));
  const rows = ordered.map(({ wireName, expected, sent, result, note }) => ({
    cells: [wireName, cellOf(expected), cellOf(sent), styled(...RESULTS[result])],
    note: note ?? '',
  }));
  return [
    ...table({ titles: ['tool', 'Tare', 'sent'], numeric: [1, 2] }, rows),
    ...kindLines(verification),
    ...(unseen.length > 0 ? ['', 'Verify cannot see:', ...unseen.map((line) => `  ${plainLine(line)}`)] : []),
    ...(isolated ? [] : ['', 'The client was not cut off from the network, which takes a Linux namespace.']),
    '',
    ...paragraph(plainLine(summary), outcome === 'differs' ? 'bad' : 'strong'),
  ];
}

export async function verifyClient(environment: Environment, options: Options): Promise<number> {
  const context = await openRowlessContext(environment, options);
  const verifying = verify(context.engine, await loadPriced(context), { timeoutMs: timeoutOf(options) });
  const verification = await withProgress(
    environment,
    () => `Running ${context.target.client.title} against a mock model`,
    verifying,
  );
  const { outcome, summary, output } = verification;
  if (outcome === 'not-run')
    warn([summary, ...(output.length > 0 ? ['Its last output:', ...output.map((line) => `  ${line}`)] : [])]);
  if (options.json) printJson(verification);
  else if (outcome !== 'not-run') print(linesOf(verification));
  return STATUS[outcome];
}
