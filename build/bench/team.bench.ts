import { interleaved, type Lab, type Result } from './compare.ts';
import { REFERENCE_SERVERS } from './reference-servers.ts';

const ROUNDS = 21;
const CLIENTS = ['claude-code', 'opencode', 'codex'];
const AS_IS = { probed: false };
const CONNECT = ['--connect', '--trust'];

export function run(lab: Lab): Result[] {
  lab.write('project/.mcp.json', JSON.stringify({ mcpServers: REFERENCE_SERVERS }));
  const core = { servers: [{ name: 'memory', enabled: true, off: ['delete_entities'] }] };
  lab.write('project/.tare.json', JSON.stringify({ version: 1, profiles: { core } }));
  lab.tare(['sync', ...CONNECT, '--profile', 'core', '--to', ...CLIENTS]);
  for (const client of CLIENTS) lab.tare(['check', '--client', client, '--budget', '90000', ...CONNECT, '--save']);
  const { one, three } = interleaved(
    {
      one: () => lab.tare(['check', '--client', 'claude-code', '--budget', '90000'], AS_IS),
      three: () => lab.tare(['check'], AS_IS),
    },
    ROUNDS,
  );
  const work = 'tare check for three clients and a profile';
  return [{ work, baseline: 'a cached check for one', measured: three.ms, against: one.ms, unit: 'ms', target: 2 }];
}
