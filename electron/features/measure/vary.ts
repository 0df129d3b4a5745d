import type { VariedRun } from '../../../shared/ipc.ts';
import { counterOf } from '../../base/counters/counter.ts';
import { maskOf, secretsAmong } from '../../base/secrets.ts';
import type { Engine } from '../../engine/read/engine.ts';
import type { Reach } from '../../mcp/network/reach.ts';
import { secretsOf } from '../../mcp/protocol/launch-secrets.ts';
import type { Handshake, RawTool, StdioLaunch } from '../../mcp/protocol/listing.ts';
import { sizeAmong } from './tool-sizes.ts';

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

type Outcome = Pick<VariedRun, 'env'> & ({ listed: RawTool[] } | { error: string });

/** One server under each set of variables: its tools array as it sent it. */
export async function vary(engine: Engine, variation: Variation): Promise<VariedRun[]> {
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
  const outcomes = attempts.map(({ env, attempt, mask }): Outcome => {
    if (attempt.outcome !== 'failed') return { env, listed: attempt.outcome === 'listed' ? attempt.listing.tools : [] };
    return { env, error: mask([attempt.failure.message, ...attempt.failure.stderr].join('\n')) };
  });
  return engine.tokenizer.counting((vocabularies) => {
    const arrays = outcomes.flatMap((outcome) => ('listed' in outcome ? [outcome.listed] : []));
    const sizeOf = sizeAmong(arrays, counterOf(variation.counter, vocabularies).count);
    return outcomes.map((outcome) => ('listed' in outcome ? { env: outcome.env, ...sizeOf(outcome.listed) } : outcome));
  });
}
