import manifest from '../../../package.json' with { type: 'json' };
import { formatCount, plainLine, plural } from '../../../shared/inventory/format.ts';
import type { VariedRun } from '../../../shared/ipc.ts';
import { assertCounter, counterOf } from '../../base/counters/counter.ts';
import { knownModel } from '../../base/counters/models.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import { maskOf } from '../../base/secrets.ts';
import { projectFolder } from '../../engine/read/target.ts';
import { authorHints } from '../../features/measure/author-hints.ts';
import { vary } from '../../features/measure/vary.ts';
import { secretsOf } from '../../mcp/protocol/launch-secrets.ts';
import type { StdioLaunch } from '../../mcp/protocol/listing.ts';
import { openEngine } from '../common/context.ts';
import { type Options, timeoutOf } from '../common/options.ts';
import { EXIT, print, printJson, warn } from '../common/output.ts';
import { withProgress } from '../terminal/progress.ts';
import { paragraph } from '../terminal/prose.ts';
import { type Row, table } from '../terminal/table.ts';

const HINTED_TOOLS = 8;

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

const labelOf = ({ env }: VariedRun): string =>
  plainLine(
    Object.entries(env)
      .map((pair) => pair.join('='))
      .join(' '),
  );

function rowOf(run: VariedRun): Row {
  if ('error' in run) return { cells: [labelOf(run), 'failed'], style: 'bad' };
  const counts = [run.tools, run.chars, run.tokens].map(formatCount);
  return { cells: [labelOf(run), ...counts, `${Math.round(run.reduction * 100)}%`], cost: run.tokens };
}

export async function measure(
  environment: Environment,
  options: Options & { vary?: string[] },
  [command = '', ...args]: string[],
): Promise<number> {
  const counter = options.counter ?? knownModel(options.model ?? null)?.counter ?? 'o200k';
  assertCounter(counter);
  const envs = combinations(options.vary ?? []);
  const engine = await openEngine(environment, options);
  const launch: StdioLaunch = {
    transport: 'stdio',
    command,
    args,
    env: {},
    cwd: projectFolder(environment, options.project),
  };
  const handshake = { clientInfo: { name: 'tare', version: manifest.version }, capabilities: {} };
  const varying = vary(engine, { launch, handshake, envs, counter, timeoutMs: timeoutOf(options) });
  const { runs, listed } = await withProgress(environment, () => `Measuring · ${plural(envs.length, 'run')}`, varying);

  const fullest = listed.reduce((most, tools) => (tools.length > most.length ? tools : most), []);
  const mask = maskOf(secretsOf(launch));
  const hints = await engine.tokenizer.counting((vocabularies) => {
    const hintsOf = authorHints(fullest, counterOf(counter, vocabularies).count);
    return fullest
      .map((tool) => ({ tool: tool.name, hints: hintsOf(tool).map(mask) }))
      .filter((entry) => entry.hints.length > 0);
  });
  const failures = runs.flatMap((run) =>
    'error' in run ? [`${mask([labelOf(run), command, ...args].join(' ').trim())}: ${run.error}`] : [],
  );
  warn(failures);
  if (options.json) {
    const unknown = { tools: null, chars: null, tokens: null, reduction: null };
    printJson({ counter, runs: runs.map((run) => ('error' in run ? { ...run, ...unknown } : run)), hints });
  } else {
    const shown = hints
      .slice(0, HINTED_TOOLS)
      .flatMap(({ tool, hints: own }) => [
        `  ${plainLine(tool)}`,
        ...own.flatMap((hint) => paragraph(plainLine(hint), 'faint', '    ')),
      ]);
    const more =
      hints.length > HINTED_TOOLS ? [`  … and ${hints.length - HINTED_TOOLS} more tools; --json has them all.`] : [];
    print([
      ...table(
        { titles: ['', 'tools', 'characters', `tokens (${counter})`, 'reduction'], numeric: [1, 2, 3, 4] },
        runs.map(rowOf),
      ),
      ...(hints.length > 0 ? ['', "For the server's author:", ...shown, ...more] : []),
    ]);
  }
  return failures.length > 0 ? EXIT.unmeasured : EXIT.done;
}
