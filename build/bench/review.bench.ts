// The figures of a large draft and of every loading option, against listing the same set-up.
import fs from 'node:fs';
import path from 'node:path';
import { CLIENTS } from '../../electron/clients/index.ts';
import type { Client } from '../../electron/clients/kit/client.ts';
import { type Cost, interleaved, type Lab, type Result } from './compare.ts';
import { configureListing, toolsOf } from './generated-tools.ts';

const SERVERS = 50;
const TOOLS_EACH = 100;
/** One run differs from the next by a tenth, which is as much as the slowest review has to spare. */
const ROUNDS = 7;

type Servers = Record<string, { name: string }[]>;

function loadingChoices(lab: Lab, client: Client, version: string): Cost {
  const report = path.join(lab.root, 'report.json');
  const script = path.resolve('build', 'bench', 'loading-run.ts');
  const { megabytes } = lab.node(['--import', import.meta.resolve('tsx'), script, client.id, version, report]);
  const { ms, priced } = JSON.parse(fs.readFileSync(report, 'utf8'));
  // A client with no option for each server has no row.
  return { ms: priced < SERVERS ? Number.NaN : ms, megabytes };
}

function inClient(
  lab: Lab,
  servers: Servers,
  client: Client,
  { version, title }: Client['versions'][number],
): Result[] {
  configureListing(lab, client.id, servers);
  const flags = ['--client', client.id, '--client-version', version];
  lab.tare(['list', '--connect', ...flags]);
  const costs = interleaved(
    {
      list: () => lab.tare(['list', ...flags]),
      review: () => lab.tare(['profile', 'use', 'none', '--dry-run', ...flags]),
      loading: () => loadingChoices(lab, client, version),
    },
    ROUNDS,
  );
  const row = { baseline: 'a cached tare list', against: costs.list.ms, unit: 'ms', target: 2 };
  return [
    { ...row, work: `Review 5,000 changes in ${title}`, measured: costs.review.ms },
    { ...row, work: `Loading choices for 50 servers in ${title}`, measured: costs.loading.ms },
  ].filter(({ measured }) => !Number.isNaN(measured));
}

export function run(lab: Lab): Result[] {
  const tools = toolsOf(SERVERS * TOOLS_EACH);
  const servers: Servers = Object.fromEntries(
    Array.from({ length: SERVERS }, (_, at) => [`server${at}`, tools.slice(at * TOOLS_EACH, (at + 1) * TOOLS_EACH)]),
  );
  const none = { servers: Object.entries(servers).map(([name, own]) => ({ name, off: own.map((tool) => tool.name) })) };
  lab.write('project/.tare.json', JSON.stringify({ profiles: { none } }));
  return CLIENTS.filter(({ command }) => command).flatMap((client) =>
    client.versions.flatMap((line) => inClient(lab, servers, client, line)),
  );
}
