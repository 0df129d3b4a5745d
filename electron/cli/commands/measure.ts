import path from 'node:path';
import { plural } from '../../../shared/inventory/format.ts';
import { assertCounter } from '../../base/counters/counter.ts';
import { knownModel } from '../../base/counters/models.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import { projectFolder } from '../../engine/read/target.ts';
import { assertReplaceable, labelOf, readBaseline, saveBaseline } from '../../features/measure/baseline.ts';
import { blankClients } from '../../features/measure/blank-clients.ts';
import { limitsOf } from '../../features/measure/gates.ts';
import {
  type Commission,
  isListed,
  measureServer,
  type Run,
  type ServerMeasurement,
} from '../../features/measure/measurement.ts';
import { namedServer } from '../../features/measure/named-server.ts';
import { openEngine } from '../common/context.ts';
import { type Options, timeoutOf } from '../common/options.ts';
import { EXIT, print, printJson, warn } from '../common/output.ts';
import { measureLines, measureMarkdown } from '../lines/measure-lines.ts';
import { withProgress } from '../terminal/progress.ts';

interface MeasureOptions extends Options {
  vary?: string[];
  header?: string[];
  name?: string;
  budget?: string;
  maxTool?: string;
  maxGrowth?: string;
  save?: string;
  baseline?: string;
  format?: 'markdown' | 'json';
  all?: boolean;
}

const UNKNOWN = {
  tools: null,
  chars: null,
  tokens: null,
  reduction: null,
  loaded: null,
  instructions: null,
  byTool: null,
  byClient: null,
};

/** Every combination of the variables' values. With no variable, one run. */
function combinations(specs: readonly string[]): Record<string, string>[] {
  return specs.reduce<Record<string, string>[]>(
    (envs, spec) => {
      const [, name, values] = /^([A-Za-z_]\w*)=(.+)$/s.exec(spec) ?? [];
      if (!name || !values)
        throw new TareError('usage', `"${spec}" is not a variable with its values. Write --vary NAME=a,b,c.`);
      return envs.flatMap((env) => values.split(',').map((value) => ({ ...env, [name]: value })));
    },
    [{}],
  );
}

function assertSound({ json, format, maxGrowth, baseline, name }: MeasureOptions): void {
  if (json && format === 'markdown') throw new TareError('usage', 'Give either --json or --format markdown.');
  if (maxGrowth !== undefined && baseline === undefined)
    throw new TareError('usage', '--max-growth needs something to compare with. Add --baseline FILE.');
  if (name !== undefined && !/^[a-z][\w-]*$/i.test(name))
    throw new TareError(
      'usage',
      `Not every client takes "${name}" as a server's name. Start with a letter, and use only letters, digits, _ and -.`,
    );
}

/** All that can be wrong with the command line or a file is found here, before any server is started. */
async function commissionOf(environment: Environment, options: MeasureOptions, words: string[]): Promise<Commission> {
  assertSound(options);
  const counter = options.counter ?? knownModel(options.model ?? null)?.counter ?? 'o200k';
  assertCounter(counter);
  const [limits, root] = [limitsOf(options), projectFolder(environment, options.project)];
  const naming = { words, headers: options.header ?? [], cwd: root, variables: environment.variables };
  const servers = combinations(options.vary ?? []).map((env) => namedServer(naming, env));
  const envs = servers.map(({ env }) => env);
  const { baseline, save } = options;
  const saved = baseline === undefined ? [] : readBaseline(path.resolve(environment.cwd, baseline), counter, envs);
  if (save !== undefined) assertReplaceable(path.resolve(environment.cwd, save));
  return {
    runs: servers.map((server, index) => ({ server, baseline: saved[index] })),
    clients: await blankClients(environment, options.name ?? 'server', { ...options, counter }),
    counter,
    limits,
    root,
    timeoutMs: timeoutOf(options),
    thorough: save !== undefined || options.client !== undefined,
  };
}

function printAsJson({ counter, runs, hints, advice }: ServerMeasurement, saved: boolean): void {
  // With --vary, each says which run it is of.
  const changes = runs.every((run) => isListed(run) && run.changes)
    ? runs.filter(isListed).flatMap(({ env, changes: own = [] }) => own.map((change) => ({ ...change, env })))
    : undefined;
  printJson({
    counter,
    runs: runs.map((run) => (isListed(run) ? run : { ...run, ...UNKNOWN })),
    changes,
    hints,
    advice,
    saved,
  });
}

export async function measure(environment: Environment, options: MeasureOptions, words: string[]): Promise<number> {
  const commission = await commissionOf(environment, options, words);
  const measuring = measureServer(await openEngine(environment, options), commission);
  const measurement = await withProgress(
    environment,
    () => `Measuring · ${plural(commission.runs.length, 'run')}`,
    measuring,
  );

  const listed = measurement.runs.filter(isListed);
  const aboutEach = (pick: (run: Run) => string[]): string[] =>
    measurement.runs.flatMap((run, index) => {
      const server = commission.runs[index]?.server.mask([labelOf(run.env), ...words].join(' ').trim());
      return pick(run).map((text) => `${server}: ${text}`);
    });
  const failures = aboutEach((run) => (isListed(run) ? run.unmeasured : [run.error]));
  warn([...aboutEach((run) => (isListed(run) ? run.warnings : [])), ...failures]);

  const { save, dryRun, all = false } = options;
  const saves = save !== undefined && failures.length === 0 && !dryRun;
  if (saves) saveBaseline(path.resolve(environment.cwd, save), measurement.counter, listed);

  if (options.json || options.format === 'json') printAsJson(measurement, saves);
  else if (options.format === 'markdown') print([measureMarkdown(measurement, failures, all)]);
  else print(measureLines(measurement, all || !process.stdout.isTTY));
  if (save !== undefined) warn([saves ? `Saved the baseline to ${save}.` : `Nothing was written to ${save}.`]);

  if (failures.length > 0) return EXIT.unmeasured;
  return listed.some(({ gates }) => gates.some(({ verdict }) => verdict === 'over')) ? EXIT.over : EXIT.done;
}
