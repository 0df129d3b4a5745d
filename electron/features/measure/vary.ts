import type { VariedRun } from '../../../shared/ipc.ts';
import { counterOf } from '../../base/counters/counter.ts';
import { maskOf, secretsAmong } from '../../base/secrets.ts';
import type { Engine } from '../../engine/read/engine.ts';
import type { Reach } from '../../mcp/network/reach.ts';
import { secretsOf } from '../../mcp/protocol/launch-secrets.ts';
import type { Handshake, RawTool, StdioLaunch } from '../../mcp/protocol/listing.ts';

export interface Variation {
  launch: StdioLaunch;
  handshake: Handshake;
  reach?: Reach;
  /** The variables to lay over the launch's own, one set a run. */
  envs: Record<string, string>[];
  counter: string;
  secrets?: readonly string[];
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** One server under each set of variables: its tools array as it sent it. `listed` has each run's tools. */
export async function vary(engine: Engine, variation: Variation): Promise<{ runs: VariedRun[]; listed: RawTool[][] }> {
  const { launch, handshake, reach, envs, secrets = [], timeoutMs, signal } = variation;
  const attempts = [];
  // One after another, since a server may hold a port or a file.
  for (const env of envs) {
    const varied = { ...launch, env: { ...launch.env, ...env } };
    const own = [...secrets, ...secretsOf(varied)];
    const attempt = await engine.list(varied, own, { handshake, root: launch.cwd, reach, timeoutMs, signal });
    if (!attempt) break;
    const mask = maskOf([...own, ...secretsAmong(engine.environment.variables)]);
    attempts.push({
      env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name, mask(value)])),
      attempt,
      mask,
    });
  }
  const listed = attempts.map(({ attempt }) => (attempt.outcome === 'listed' ? attempt.listing.tools : []));
  const texts = listed.map((tools) => JSON.stringify(tools));
  const tokens = await engine.tokenizer.counting((vocabularies) =>
    texts.map(counterOf(variation.counter, vocabularies).count),
  );
  const largest = Math.max(...tokens);
  const runs = attempts.map(({ env, attempt, mask }, index): VariedRun => {
    if (attempt.outcome === 'failed')
      return { env, error: mask([attempt.failure.message, ...attempt.failure.stderr].join('\n')) };
    const size = tokens[index] ?? 0;
    const reduction = Math.round((1 - size / largest) * 100) / 100;
    return { env, tools: listed[index]?.length ?? 0, chars: texts[index]?.length ?? 0, tokens: size, reduction };
  });
  return { runs, listed };
}
