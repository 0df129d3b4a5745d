import fs from 'node:fs';
import path from 'node:path';
import { type Cost, interleaved, type Lab, type Result } from './compare.ts';
import { FILE_SERVER, toolsOf } from './generated-tools.ts';

const SERVERS = 20;
const TOOLS_EACH = 100;
/** Less than a full catalog, so that in both releases nearly every tool has to go. */
const BUDGET = ['--mcp-only', '--budget', '500'];

export function run(lab: Lab): Result[] {
  const tools = toolsOf(SERVERS * TOOLS_EACH);
  const servers = Array.from({ length: SERVERS }, (_, index) => {
    const file = path.join(lab.root, `${index}.json`);
    fs.writeFileSync(file, JSON.stringify({ tools: tools.slice(index * TOOLS_EACH, (index + 1) * TOOLS_EACH) }));
    return [`server${index}`, { type: 'local', command: [process.execPath, FILE_SERVER, file] }];
  });
  fs.writeFileSync(path.join(lab.project, 'opencode.json'), JSON.stringify({ mcp: Object.fromEntries(servers) }));
  const fitting = (version: string): (() => Cost) => {
    const fit = ['fit', ...BUDGET, '--client', 'opencode', '--client-version', version];
    lab.tare([...fit, '--connect', '--trust']);
    return () => lab.tare(fit);
  };
  const { eager, catalog } = interleaved({ eager: fitting('1'), catalog: fitting('2') });
  const row = { work: 'tare fit, 2,000 tools in OpenCode 2', baseline: 'OpenCode 1', unit: 'ms', target: 1.5 };
  return [{ ...row, measured: catalog.ms, against: eager.ms }];
}
