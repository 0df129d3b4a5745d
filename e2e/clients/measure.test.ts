import { expect, test } from 'vitest';
import { REFERENCE_SERVERS, tare } from '../support/scratch.ts';
import { makeBench, tokensOf } from './bench.ts';
import { configure } from './configure.ts';
import { PROGRAMS } from './harness/programs.ts';

// It lists other tools for each of them, and has instructions.
const server = REFERENCE_SERVERS.everything;

test.each(['claude-code', 'opencode-1'] as const)(
  'measure gives what a server adds to a request of %s',
  async (program) => {
    const bench = makeBench(program, { session: 'headless', servers: { server }, wire: 'compat' });
    const { client, version } = PROGRAMS[program];
    const flags = ['--json', '--session=headless', `--client=${client}`, `--client-version=${version}`];
    const { stdout } = await tare(bench.scratch, ['measure', ...flags, '--', ...server]);
    const [{ upfront }] = JSON.parse(stdout).runs[0].byClient;
    const withServer = tokensOf(await bench.capture());
    configure(bench.scratch, program, {});
    const added = withServer - tokensOf(await bench.capture());

    expect(added).toBeGreaterThan(400);
    expect(Math.abs(upfront - added), `Tare says ${upfront}, the client added ${added}`).toBeLessThanOrEqual(
      Math.max(15, 0.02 * added),
    );
  },
);
