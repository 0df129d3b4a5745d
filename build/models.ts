// `npm run models`: writes the table of windows and prices from the pinned release of the data set.
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import manifest from '../package.json' with { type: 'json' };
import { makersOf } from './model-table.ts';
import { runScript } from './script.ts';
import { ROOT } from './targets.ts';

const DATA_SET = '@pydantic/genai-prices';
const TABLE = path.join('electron', 'base', 'counters', 'model-table.json');

await runScript(async () => {
  const version = manifest.devDependencies[DATA_SET];
  // The package does not carry its own date.
  const times: Record<string, string> = JSON.parse(execSync(`npm view ${DATA_SET} time --json`, { encoding: 'utf8' }));
  const released = times[version]?.slice(0, 10);
  if (!released) throw new Error(`The registry gives no date for ${DATA_SET} ${version}.`);
  const licence = fs.readFileSync(path.join(ROOT, 'node_modules', DATA_SET, 'LICENSE'), 'utf8');
  const table = { source: DATA_SET, version, released, licence, makers: makersOf(released) };
  fs.writeFileSync(path.join(ROOT, TABLE), JSON.stringify(table));
  execSync(`npx biome format --write ${TABLE}`, { cwd: ROOT, stdio: 'inherit' });
});
