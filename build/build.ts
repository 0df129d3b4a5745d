import { bundle } from './bundle.ts';
import { runScript } from './script.ts';

await runScript(async (targets) => {
  await bundle(targets);
  return 0;
});
