import { type Cost, interleaved, type Lab, type Result } from './compare.ts';
import { configureListing, toolsOf } from './generated-tools.ts';
import { coldTare } from './reference-servers.ts';

export function run(lab: Lab): Result[] {
  const connecting = (count: number): (() => Cost) => {
    const many = toolsOf(count);
    return () => {
      configureListing(lab, 'claude-code', { many });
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
