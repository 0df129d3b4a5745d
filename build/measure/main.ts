// Regenerates the built-ins' figures from the pinned clients. `npm run measure -- opencode` does one client.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { REPOSITORY } from '../../e2e/support/scratch.ts';
import { measureClaudeCode } from './claude-code.ts';
import { measureCodex } from './codex.ts';
import { measureCodexItems } from './codex-items.ts';
import { measureGemini } from './gemini.ts';
import { measureGrok } from './grok.ts';
import { measureOpenCode1, measureOpenCode2 } from './opencode.ts';

const CLIENTS: Record<string, (() => Promise<object[]>)[]> = {
  'claude-code': [measureClaudeCode],
  codex: [measureCodex],
  'codex/items': [measureCodexItems],
  gemini: [measureGemini],
  grok: [measureGrok],
  opencode: [measureOpenCode1, measureOpenCode2],
};

const asked = process.argv.slice(2);
const unknown = asked.find((client) => !Object.hasOwn(CLIENTS, client));
if (unknown) {
  console.error(`There is no client "${unknown}". Choose from: ${Object.keys(CLIENTS).join(', ')}.`);
  process.exit(2);
}

for (const [client, releases] of Object.entries(CLIENTS)) {
  if (asked.length > 0 && !asked.some((name) => `${client}/`.startsWith(`${name}/`))) continue;
  console.log(`Measuring ${client} …`);
  const measured = (await Promise.all(releases.map((measure) => measure()))).flat();
  const file = path.join('electron', 'clients', client, 'measured.json');
  fs.writeFileSync(path.join(REPOSITORY, file), JSON.stringify(measured));
  execFileSync('npx', ['--no', 'biome', 'format', '--write', file], { cwd: REPOSITORY });
  console.log(`Wrote ${file}`);
}
