// The file of `--save` and `--baseline`. It holds names and counts alone, so the same server gives the same bytes.
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import { TareError, writeFailure } from '../../base/errors.ts';
import { valueAt } from '../../base/json.ts';
import { type ConfigFile, ConfigFiles, realPathOf } from '../../files/config-files.ts';
import { parseJsonc } from '../../files/jsonc/parse.ts';
import { replaceOwnFile } from '../../files/own/own-files.ts';
import { byName, sumOf } from './tool-sizes.ts';

const VERSION = 1;

const count = z.int().check(z.nonnegative());
const runShape = z.object({
  env: z.record(z.string(), z.string()),
  loaded: count,
  instructions: count,
  sameForAllClients: z.nullish(z.boolean()),
  byTool: z.array(
    z.object({
      name: z.string(),
      loaded: count,
      tokens: count,
      fields: z.object({ description: count, inputSchema: count, rest: count }),
    }),
  ),
});
const shape = z.object({ tareBaseline: z.literal(VERSION), counter: z.string(), runs: z.array(runShape) });

export type BaselineRun = z.infer<typeof runShape>;
type Baseline = z.infer<typeof shape>;
type Env = BaselineRun['env'];

const sorted = (env: Env): Env =>
  Object.fromEntries(
    Object.keys(env)
      .sort()
      .map((name) => [name, env[name] ?? '']),
  );

/** As `A=1 B=2`. Empty without `--vary`. */
export const labelOf = (env: Env): string =>
  Object.entries(env)
    .map((pair) => pair.join('='))
    .join(' ');

/** A flaw reads on from the file's name. */
function baselineIn({ text, unreadable }: Pick<ConfigFile, 'text' | 'unreadable'>): Baseline | string {
  if (text === null) return `cannot be used: ${unreadable}`;
  const { value, error } = parseJsonc(text);
  if (error) return `is damaged, or no baseline (${error.cause}${error.line ? ` in line ${error.line}` : ''})`;
  const version = valueAt(value, 'tareBaseline');
  if (version === undefined) return 'is no baseline of tare measure';
  if (Number(version) > VERSION) return 'is a baseline of a newer Tare, which an update would read';
  const { data, error: flaw } = shape.safeParse(value);
  if (!data) return `is damaged (unexpected "${flaw?.issues[0]?.path.join('.')}")`;
  const addsUp = ({ loaded, instructions, byTool }: BaselineRun): boolean =>
    loaded === instructions + sumOf(byTool.map((tool) => tool.loaded));
  return data.runs.every(addsUp) ? data : 'is damaged (its tools do not add up to its total)';
}

/** The baseline's run for each set of variables. It fails before any server is started. */
export function readBaseline(file: string, counter: string, envs: readonly Env[]): BaselineRun[] {
  const found = new ConfigFiles().text(file);
  if (found.text === null && !found.unreadable)
    throw new TareError('usage', `There is no baseline at ${file}. Check the path, or make one with --save.`);
  const baseline = baselineIn(found);
  if (typeof baseline === 'string') {
    const next = 'Check the path, restore it from version control, or move it away and make a new one with --save.';
    throw new TareError('refused', `${file} ${baseline}. ${next}`);
  }
  if (baseline.counter !== counter) {
    throw new TareError(
      'refused',
      `${file} was counted with ${baseline.counter}, and this run would count with ${counter}. Add --counter ${baseline.counter}, or make a new baseline with --save.`,
    );
  }
  return envs.map((env) => {
    const run = baseline.runs.find((saved) => labelOf(sorted(saved.env)) === labelOf(sorted(env)));
    if (run) return run;
    const wanted = labelOf(env) ? `for ${labelOf(env)}` : 'without --vary';
    throw new TareError(
      'refused',
      `${file} has no run ${wanted}. Give the --vary that it was saved with, or make a new baseline with --save.`,
    );
  });
}

/** Only a baseline or an empty file may be replaced. */
export function assertReplaceable(file: string): void {
  const found = new ConfigFiles().text(file);
  const flaw = found.unreadable || found.text?.trim() ? baselineIn(found) : undefined;
  if (typeof flaw === 'string')
    throw new TareError(
      'refused',
      `${file} ${flaw}. Tare leaves it as it is. Give --save another name, or delete it if it is a broken baseline.`,
    );
}

export function saveBaseline(file: string, counter: string, runs: readonly BaselineRun[]): void {
  assertReplaceable(file);
  const inOrder = runs.map((run) => ({ ...run, env: sorted(run.env), byTool: run.byTool.toSorted(byName) }));
  // Parsing keeps only a baseline's keys, in their order.
  const text = `${JSON.stringify(shape.parse({ tareBaseline: VERSION, counter, runs: inOrder }), null, 2)}\n`;
  const target = realPathOf(file);
  try {
    fs.mkdirSync(path.dirname(target), { recursive: true });
    const mode = fs.statSync(target, { throwIfNoEntry: false })?.mode ?? 0o644;
    replaceOwnFile(target, (descriptor) => {
      fs.writeFileSync(descriptor, text);
      fs.fchmodSync(descriptor, mode);
      fs.fsyncSync(descriptor);
    });
  } catch (error) {
    throw writeFailure(file, error);
  }
}
