// Plays a job from source, so that a capture needs no build.
import { playJob } from '../../../electron/features/verify/job.ts';

await playJob(process.argv[2] ?? '');
