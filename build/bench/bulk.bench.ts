// Switches every tool of one server off and on again, in each client.
import fs from 'node:fs';
import path from 'node:path';
import { CLIENTS } from '../../electron/clients/index.ts';
import type { Client } from '../../electron/clients/kit/client.ts';
import { type Cost, interleaved, Lab, type Result } from './compare.ts';
import { configureListing } from './generated-tools.ts';

const [FEW, MANY] = [500, 5000];
const ROUNDS = 3;

const namesOf = (count: number): string[] => Array.from({ length: count }, (_, index) => `get_item_${index}`);

/** A home of its own, with one listed server of `count` tools. */
function switching(lab: Lab, client: Client, version: string, count: number): (position: string) => () => Cost {
  const names = namesOf(count);
  const tools = names.map((name) => ({ name, description: `Does ${name}.`, inputSchema: { type: 'object' } }));
  configureListing(lab, client.id, { many: tools });
  const flags = ['--client', client.id, ...(version ? ['--client-version', version] : [])];
  lab.tare(['list', '--connect', ...flags]);
  const written = (): number =>
    fs.statSync(path.join(lab.data, 'journal.json'), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return (position) => () => {
    const before = written();
    const cost = lab.tare([position, 'many', ...names, ...flags]);
    if (written() === before) throw new Error(`tare ${position} wrote nothing for ${client.title}.`);
    return cost;
  };
}

function inClient(client: Client, { version, title }: Client['versions'][number]): Result[] {
  const labs = [new Lab(), new Lab()] as const;
  try {
    const [few, many] = [switching(labs[0], client, version, FEW), switching(labs[1], client, version, MANY)];
    const costs = interleaved(
      { fewOff: few('off'), manyOff: many('off'), fewOn: few('on'), manyOn: many('on') },
      ROUNDS,
    );
    const row = { baseline: '500 tools', unit: 'ms', target: 10 };
    return [
      { ...row, work: `Switch 5,000 tools off in ${title}`, measured: costs.manyOff.ms, against: costs.fewOff.ms },
      { ...row, work: `Switch 5,000 tools on in ${title}`, measured: costs.manyOn.ms, against: costs.fewOn.ms },
    ];
  } finally {
    for (const lab of labs) lab.remove();
  }
}

export const run = (): Result[] =>
  CLIENTS.flatMap((client) => client.versions.flatMap((line) => inClient(client, line)));
