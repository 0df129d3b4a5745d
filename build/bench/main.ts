import os from 'node:os';
import { Lab, type Result } from './compare.ts';
import { history } from './history.ts';
import { largeConfig } from './large-config.ts';

const BENCHMARKS: Record<string, (lab: Lab) => Result[]> = { 'large-config': largeConfig, history };

const chosen = process.argv.slice(2);
console.log(`${os.cpus().length} × ${os.cpus()[0]?.model}, Node ${process.versions.node}`);
for (const [name, benchmark] of Object.entries(BENCHMARKS)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  const lab = new Lab();
  try {
    for (const { work, baseline, measured, against, unit, target } of benchmark(lab)) {
      const ratio = measured / against;
      const verdict = ratio < target ? 'holds' : 'DOES NOT HOLD';
      const figures = `${Math.round(measured)} ${unit} against ${Math.round(against)} for ${baseline}`;
      console.log(`${work}: ${ratio.toFixed(2)}× (${figures}); under ${target}× ${verdict}`);
      if (ratio >= target) process.exitCode = 1;
    }
  } finally {
    lab.remove();
  }
}
