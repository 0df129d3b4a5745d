// The entry of the engine's thread. Parsing and counting happen here, so they never hold up the window.
import { parentPort, workerData } from 'node:worker_threads';
import { withLoginShell } from '../base/processes/login-shell.ts';
import { cacheCompiledCode } from '../base/runtime/compile-cache.ts';
import type { EngineStart } from './messages.ts';

const launch: EngineStart = workerData;
// The shell reads its profile while the engine's code loads.
const environment = launch.askShell ? withLoginShell(launch.environment) : Promise.resolve(launch.environment);
cacheCompiledCode(launch.environment.dataDir);
void import('./engine-host.ts').then(({ hostEngine }) => parentPort && hostEngine(parentPort, launch, environment));
