import fs from 'node:fs';
import path from 'node:path';
import { type Cost, interleaved, type Lab, type Result } from './compare.ts';
import { FILE_SERVER, toolsOf } from './generated-tools.ts';
import { coldTare, configure } from './reference-servers.ts';

export function run(lab: Lab): Result[] {
  const connecting = (count: number): (() => Cost) => {
    const file = path.join(lab.root, `${count}.json`);
    fs.writeFileSync(file, JSON.stringify({ tools: toolsOf(count) }));
    return () => {
      configure(lab, { many: { command: process.execPath, args: [FILE_SERVER, file] } });
      return coldTare(lab, ['list', '--connect']);
    };
  };
  const { few, many } = interleaved({ few: connecting(500), many: connecting(5000) });
  const row = { work: 'Connect and count 5,000 tools', baseline: '500 tools', target: 10 };
  return [
    { ...row, measured: many.ms, against: few.ms, unit: 'ms' },
    { ...row, measured: many.megabytes, against: few.megabytes, unit: 'MB' },
  ];
}
