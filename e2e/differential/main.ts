// Gives generated rule sets to the real clients, and checks that Tare agrees on which tools are on.
import { Command, InvalidArgumentError, Option } from 'commander';
import type { Program } from '../support/workbench.ts';
import { agrees, BATCH_SIZES, type Result, runBatch } from './batch.ts';

function whole(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It has to be a whole number.');
  return Number(text);
}

const options = new Command('npm run differential --')
  .addOption(
    new Option('--program <names...>', 'the programs to ask; by default all').choices(Object.keys(BATCH_SIZES)),
  )
  .option('--count <n>', 'rule sets for each program', whole, 200)
  .option('--seed <n>', "the first set's seed", whole, 0)
  .option('--only <seeds>', 'just these seeds, with commas between', (text) => text.split(',').map(whole))
  .option('--keep', 'keep the files of each set that disagrees')
  .parse()
  .opts<{ program?: Program[]; count: number; seed: number; only?: number[]; keep?: boolean }>();

function describe(program: Program, { seed, project, applied, onlyTare, onlyClient }: Result): string {
  return [
    `${program} disagrees on seed ${seed}${options.keep ? `, kept in ${project}` : ''}`,
    ...applied.map((change) => `  after ${change}`),
    `  only Tare has: ${onlyTare.join(', ')}`,
    `  only the client has: ${onlyClient.join(', ')}`,
  ].join('\n');
}

const seeds = options.only ?? Array.from({ length: options.count }, (_, index) => options.seed + index);
for (const program of options.program ?? (Object.keys(BATCH_SIZES) as Program[])) {
  const results: Result[] = [];
  for (const batch of new Set(seeds.map((seed) => Math.floor(seed / BATCH_SIZES[program])))) {
    for (const result of await runBatch(program, batch, seeds, options.keep ?? false)) {
      results.push(result);
      if (!agrees(result)) console.log(describe(program, result));
      if (results.length % 20 === 0) console.error(`${program}: ${results.length} of ${seeds.length}`);
    }
  }
  const failed = results.filter((result) => !agrees(result)).map(({ seed }) => seed);
  const stopped = results.filter((result) => result.stopped).length;
  const switched = results.filter(({ applied }) => applied.length > 0).length;
  console.log(
    `${program}: ${results.length - failed.length} of ${results.length} agree. Tare had edited ${switched}, and ${stopped} stop the client.`,
  );
  if (failed.length > 0) {
    console.log(`Repeat with: npm run differential -- --program ${program} --keep --only ${failed.join()}`);
    process.exitCode = 1;
  }
}
