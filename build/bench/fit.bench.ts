import { type Cost, interleaved, type Lab, type Result } from './compare.ts';
import { configureListing, toolsOf } from './generated-tools.ts';

const SERVERS = 20;
const TOOLS_EACH = 100;
/** Less than a full catalog, so that in both releases nearly every tool has to go. */
const BUDGET = ['--mcp-only', '--budget', '500'];

export function run(lab: Lab): Result[] {
  const tools = toolsOf(SERVERS * TOOLS_EACH);
  const servers = Array.from({ length: SERVERS }, (_, at) => [
    `server${at}`,
    tools.slice(at * TOOLS_EACH, (at + 1) * TOOLS_EACH),
  ]);
  configureListing(lab, 'opencode', Object.fromEntries(servers));
  const fitting = (version: string): (() => Cost) => {
    const fit = ['fit', ...BUDGET, '--client', 'opencode', '--client-version', version];
    lab.tare([...fit, '--connect']);
    return () => lab.tare(fit);
  };
  const { eager, catalog } = interleaved({ eager: fitting('1'), catalog: fitting('2') });
  const row = { work: 'tare fit, 2,000 tools in OpenCode 2', baseline: 'OpenCode 1', unit: 'ms', target: 1.5 };
  return [{ ...row, measured: catalog.ms, against: eager.ms }];
}
