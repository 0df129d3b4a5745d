import { formatCount, plainLine } from '../../shared/format.ts';
import type { ToolCheck, Verification } from '../../shared/verification.ts';
import type { Environment } from '../environment.ts';
import { verify } from '../verify/verify.ts';
import { loadSnapshot, openContext } from './context.ts';
import type { Options } from './options.ts';
import { EXIT, print, printJson, table, warn } from './output.ts';

const STATUS: Record<Verification['outcome'], number> = {
  matches: EXIT.done,
  differs: EXIT.over,
  incomplete: EXIT.unmeasured,
  'not-run': EXIT.unmeasured,
};

const RESULTS: Record<ToolCheck['result'], string> = {
  match: 'matches',
  differs: 'DIFFERS',
  'off-yet-sent': 'OFF YET SENT',
  learnt: 'learnt',
  unseen: 'not seen',
};

const cellOf = ({ presence, tokens }: ToolCheck['sent']): string =>
  presence === 'absent' ? 'not sent' : presence === 'search' ? 'by search' : formatCount(tokens);

function linesOf({ tools, unseen, isolated, summary }: Verification): string[] {
  const rows = tools.map(({ wireName, expected, sent, result, note }) => [
    plainLine(wireName),
    cellOf(expected),
    cellOf(sent),
    RESULTS[result],
    note ?? '',
  ]);
  return [
    ...table([['tool', 'Tare', 'sent', '', ''], ...rows], [1, 2]),
    ...(unseen.length > 0 ? ['', 'Verify cannot see:', ...unseen.map((line) => `  ${plainLine(line)}`)] : []),
    ...(isolated ? [] : ['', 'The client was not cut off from the network, which takes a Linux namespace.']),
    '',
    plainLine(summary),
  ];
}

export async function verifyClient(environment: Environment, options: Options): Promise<number> {
  const context = await openContext(environment, options);
  const timeoutMs = options.timeout && options.timeout * 1000;
  const verification = await verify(context.engine, await loadSnapshot(context), { timeoutMs });
  const { outcome, summary, output } = verification;
  if (outcome === 'not-run')
    warn([summary, ...(output.length > 0 ? ['Its last output:', ...output.map((line) => `  ${line}`)] : [])]);
  if (options.json) printJson(verification);
  else if (outcome !== 'not-run') print(linesOf(verification));
  return STATUS[outcome];
}
