import { bundle } from './bundle.ts';
import { runScript } from './script.ts';

await runScript(bundle);
