// Reads the history in the home folder one way, and writes down how long that took and how many calls it found.
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { currentEnvironment } from '../../electron/base/environment.ts';
import { history } from '../../electron/clients/claude-code/history.ts';
import { readUsage } from '../../electron/engine/usage/read-usage.ts';
import { USAGE_DAYS } from '../../shared/budget/usage.ts';

const environment = currentEnvironment();

async function parseEveryLine(): Promise<number> {
  const folder = path.join(environment.home, '.claude', 'projects');
  const names = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.jsonl'));
  let calls = 0;
  for (const name of names) {
    for await (const line of createInterface(fs.createReadStream(path.join(folder, name)))) {
      const { type, message } = JSON.parse(line);
      if (type === 'assistant' && message.content[0].type === 'tool_use') calls += 1;
    }
  }
  return calls;
}

async function readAsTare(): Promise<number> {
  const options = { environment, client: 'claude-code', project: environment.cwd, days: USAGE_DAYS, now: Date.now() };
  const { everywhere } = await readUsage(history, options);
  return everywhere?.tools.reduce((sum, { calls }) => sum + calls, 0) ?? 0;
}

const [way, report = ''] = process.argv.slice(2);
const started = performance.now();
const calls = await (way === 'tare' ? readAsTare() : parseEveryLine());
fs.writeFileSync(report, JSON.stringify({ ms: performance.now() - started, calls }));
