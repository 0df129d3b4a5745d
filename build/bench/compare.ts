import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { makeHome, makeRoot, refuseRealHome } from '../../e2e/support/own-home.ts';

const ROUNDS = 5;

export interface Cost {
  ms: number;
  /** Peak resident memory. */
  megabytes: number;
}

export interface Result {
  work: string;
  baseline: string;
  measured: number;
  against: number;
  unit: string;
  /** The largest ratio that holds. */
  target: number;
}

/** A scratch home, and the way to run Node in it. */
export class Lab {
  readonly root = makeRoot('tare-bench-');
  readonly home = path.join(this.root, 'home');
  readonly project = path.join(this.root, 'project');
  readonly data = path.join(this.root, 'data');
  /** Preloaded, it writes the process's peak memory to descriptor 3. */
  readonly probe = path.join(this.root, 'peak.cjs');
  readonly env = {
    ...makeHome(this.home),
    TARE_HOME: this.data,
    TARE_SYSTEM_DIR: this.root,
    PATH: path.dirname(process.execPath),
  };

  constructor() {
    refuseRealHome(this.env);
    fs.mkdirSync(this.project);
    const report = 'require("fs").writeSync(3, String(process.resourceUsage().maxRSS))';
    fs.writeFileSync(this.probe, `process.on("exit", () => ${report});`);
  }

  /** Its memory is read by the probe, which adds a few milliseconds. Without `probed`, that is NaN. */
  node(args: string[], { probed = true } = {}): Cost {
    const started = performance.now();
    const run = spawnSync(process.execPath, probed ? ['--require', this.probe, ...args] : args, {
      cwd: this.project,
      env: this.env,
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      maxBuffer: Infinity,
    });
    const ms = performance.now() - started;
    if (run.status !== 0) throw new Error(`node ${args.join(' ')} ended with status ${run.status}:\n${run.stderr}`);
    return { ms, megabytes: probed ? Number(run.output[3]) / 1024 : Number.NaN };
  }

  tare(args: string[], options?: { probed: boolean }): Cost {
    return this.node([path.resolve('dist', 'cli.cjs'), ...args], options);
  }

  /** `file` is taken from the lab's root. Gives its path. */
  write(file: string, text: string): string {
    const whole = path.resolve(this.root, file);
    fs.mkdirSync(path.dirname(whole), { recursive: true });
    fs.writeFileSync(whole, text);
    return whole;
  }

  remove(): void {
    fs.rmSync(this.root, { recursive: true, force: true });
  }
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** The median cost of each run. They take turns, so that a busy moment slows them alike. */
export function interleaved<Name extends string>(runs: Record<Name, () => Cost>, rounds = ROUNDS): Record<Name, Cost> {
  const all = Object.entries<() => Cost>(runs).map(([name, run]) => ({ name, run, costs: [] as Cost[] }));
  for (let round = 0; round < rounds; round += 1) for (const { run, costs } of all) costs.push(run());
  const medians = all.map(({ name, costs }) => [
    name,
    { ms: median(costs.map(({ ms }) => ms)), megabytes: median(costs.map(({ megabytes }) => megabytes)) },
  ]);
  return Object.fromEntries(medians);
}
