// Plays a job from source, so that a capture needs no build.
import { playJob } from '../../../electron/features/verify/job.ts';
import { verifyAdapterOf } from './programs.ts';

await playJob(process.argv[2] ?? '', verifyAdapterOf);
