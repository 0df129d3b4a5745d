// The first process of the namespaces that capture.ts makes. When it ends, the kernel ends all the others.
import fs from 'node:fs';
import os from 'node:os';
import { json } from 'node:stream/consumers';
import { startMockModel } from './mock-model.ts';
import { PROGRAMS, type Program } from './programs.ts';
import type { Launch } from './run.ts';

export interface Job {
  program: Program;
  launch: Launch;
  projects: string[];
  /** Where the outcomes go, as JSON. */
  report: string;
}

if (Object.keys(os.networkInterfaces()).join() !== 'lo') throw new Error('A client may only run with loopback alone');

const { program, launch, projects, report } = (await json(process.stdin)) as Job;
fs.writeFileSync(report, JSON.stringify(await PROGRAMS[program].run(launch, projects, await startMockModel())));
process.exit(0);
