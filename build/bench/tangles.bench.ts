import { makeScratch } from '../../e2e/support/scratch.ts';
import { ONE_SERVER, TANGLES, tangledTool } from '../../e2e/support/tangled-schemas.ts';
import { PROGRAMS, type Program, Workbench } from '../../e2e/support/workbench.ts';
import { checkFor } from '../../electron/slim/schemas/validate.ts';
import type { Result } from './compare.ts';

interface Time {
  what: string;
  ms: number;
}

async function timed(what: string, work: () => unknown): Promise<Time> {
  const started = performance.now();
  await work();
  return { what, ms: performance.now() - started };
}

export async function run(): Promise<Result[]> {
  const scratch = makeScratch();
  const times: Time[] = [];
  try {
    for (const [file, contents] of Object.entries(ONE_SERVER)) scratch.write(file, contents);
    for (const [name, schema] of Object.entries(TANGLES)) {
      times.push(await timed(`${name}, in the gateway`, () => checkFor(schema)({ root: 'text' })));
      for (const program of Object.keys(PROGRAMS) as Program[]) {
        const bench = await new Workbench(scratch, program).listed([tangledTool('tangle', schema)]);
        const { target } = bench;
        times.push(await timed(`${name}, in ${program}`, () => bench.engine.load({ ...target, counter: 'o200k' })));
      }
    }
  } finally {
    scratch.remove();
  }
  const { what, ms } = times.reduce((slowest, time) => (time.ms > slowest.ms ? time : slowest));
  return [
    { work: `The slowest schema (${what})`, baseline: 'a limit', measured: ms, against: 1000, unit: 'ms', target: 1 },
  ];
}
