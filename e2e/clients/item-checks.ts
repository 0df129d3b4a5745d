// Holds Tare's figures for items against a real client's request. The tests of every client share these.
import { expect } from 'vitest';
import type { Sent } from '../../electron/clients/kit/verify/request.ts';
import type { Review } from '../../shared/changes/draft.ts';
import type { Verification } from '../../shared/verification.ts';
import { type Bench, type Report, tokensOf } from './bench.ts';

/** The real paths stay in, since they are part of what an item costs. */
export const requestOf = (bench: Bench): Promise<Sent> => bench.capture({ keepsPaths: true });

const allOf = ({ text, tools }: Sent): string => [text, ...tools.map(({ json }) => json)].join('\n');

/** Within 2% or 15 tokens. A failure does not end the test, so that one run shows them all. */
export function expectNear(shown: number | null, real: number, label: string): void {
  const allowed = Math.max(15, 0.02 * Math.abs(real));
  expect
    .soft(Math.abs((shown ?? Number.NaN) - real), `${label}: Tare ${shown}, sent ${real}`)
    .toBeLessThanOrEqual(allowed);
}

/** Compares `totals.request` with the first request. */
export async function expectTrueRequest(bench: Bench, label = 'the request'): Promise<{ report: Report; sent: Sent }> {
  const [report, sent] = [await bench.list(), await requestOf(bench)];
  expectNear(report.totals.request, tokensOf(sent), label);
  return { report, sent };
}

export const skillText = (name: string): string => `---\nname: ${name}\ndescription: Helps to ${name}.\n---\nDo it.\n`;

/** Verify finds each of these kinds as Tare says, and no item but those in `unseen` escapes it. */
export async function expectVerified(bench: Bench, kinds: string[], unseen: string[] = []): Promise<Verification> {
  const verification: Verification = JSON.parse(await bench.tare('verify'));
  const told = JSON.stringify([verification.kinds, verification.unseen]);
  const matching = verification.kinds.filter(({ result, sent }) => result === 'match' && sent > 0);
  expect(
    matching.map(({ kind }) => kind),
    told,
  ).toEqual(expect.arrayContaining([...kinds, 'builtins', 'prompt']));
  const uncopied = verification.unseen.flatMap((line) => /not the same in a copy: (.*)\./.exec(line)?.[1] ?? []);
  expect(uncopied, told).toEqual(unseen);
  return verification;
}

export interface SwitchCheck {
  /** What follows `tare off` and `tare on`, such as `['--skill', 'notes']`. */
  flags: string[];
  /** Texts that are in the request before, and not after. */
  leaves: string[];
  /** The other way round. */
  comes?: string[];
}

/** Runs a command that writes, and compares its saving with what the request loses. Returns the new request. */
export async function expectTrueSaving(
  bench: Bench,
  before: Sent,
  args: string[],
  { leaves, comes = [] }: Omit<SwitchCheck, 'flags'>,
  afterWriting?: (review: Review) => void,
): Promise<Sent> {
  const label = args.join(' ');
  const review: Review = JSON.parse(await bench.tare(...args));
  afterWriting?.(review);
  const after = await requestOf(bench);
  const places = (text: string): boolean[] => [before, after].map((sent) => allOf(sent).includes(text));
  for (const text of leaves) expect.soft(places(text), `${label}: "${text}" leaves`).toEqual([true, false]);
  for (const text of comes) expect.soft(places(text), `${label}: "${text}" comes`).toEqual([false, true]);
  expectNear(review.saving, tokensOf(before) - tokensOf(after), label);
  return after;
}

/** Off and on again, with one run of the client: `before` is the request as the files stand, and stays so. */
export async function expectTrueSwitch(bench: Bench, before: Sent, { flags, ...texts }: SwitchCheck): Promise<void> {
  const { scratch } = bench;
  const saved = scratch.snapshot();
  let written: string[] = [];
  await expectTrueSaving(bench, before, ['off', ...flags], texts, ({ files }) => {
    written = files.map(({ path }) => path.slice(scratch.root.length + 1));
  });
  await bench.tare('on', ...flags);
  // The client writes files of its own, so only those that Tare wrote are compared.
  const restored = scratch.snapshot();
  for (const file of written) expect.soft(restored[file], `${file} after on ${flags.join(' ')}`).toBe(saved[file]);
}
