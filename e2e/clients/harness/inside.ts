// Plays a job from source, so that a capture needs no build.
import { playJob } from '../../../electron/verify/job.ts';
import { rehearsalOf } from './programs.ts';

await playJob(process.argv[2] ?? '', rehearsalOf);
