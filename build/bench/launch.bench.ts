import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { DEFAULT_SIZE } from '../../electron/desktop/window-state.ts';
import { type Lab, median, type Result } from './compare.ts';
import { cacheTools, type Start, withWindow } from './window-lab.ts';

const TOOLS = 300;
/** A launch ends on a frame, so one differs from the next by several percent. */
const TIME_ROUNDS = 41;
const MEMORY_ROUNDS = 3;
const SETTLE_MS = 2000;
const DEADLINE_MS = 60_000;
const TIME_TARGET = 1.5;
const MEMORY_TARGET = 1.3;
const PROBE = fileURLToPath(new URL('launch-probe.cjs', import.meta.url));

interface Reading {
  ms: number;
  text: string;
  workingSets: number;
  /** Linux only. A page of memory that processes share counts once. */
  proportional: number | null;
}

function blankApp(lab: Lab): string {
  const folder = path.join(lab.root, 'blank');
  lab.write('blank/package.json', JSON.stringify({ name: 'blank', main: 'main.cjs' }));
  lab.write('blank/index.html', '<!doctype html><title>Blank</title><body></body>');
  lab.write(
    'blank/main.cjs',
    `const { app, BrowserWindow } = require('electron');
    app.setPath('userData', ${JSON.stringify(path.join(folder, 'data'))});
    app.whenReady().then(() => new BrowserWindow(${JSON.stringify(DEFAULT_SIZE)}).loadFile('index.html'));`,
  );
  return folder;
}

function launch({ executablePath, args, cwd, env }: Start, selector: string, settleMs: number): Reading {
  const started = Date.now();
  const { stdout, stderr } = spawnSync(executablePath, ['--require', PROBE, ...args], {
    cwd,
    env: { ...env, LAUNCH_PROBE: JSON.stringify({ selector, settleMs }) },
    encoding: 'utf8',
    timeout: DEADLINE_MS,
  });
  const report = /^\{.*\}$/m.exec(stdout)?.[0];
  if (!report) throw new Error(`${args[0]} never showed "${selector}":\n${stderr}`);
  const { paint, ...memory } = JSON.parse(report);
  return { ...memory, text: paint.text, ms: paint.at - started };
}

function compare(start: Start, blankFolder: string): Result[] {
  const round = (settleMs: number): { tare: Reading; blank: Reading } => {
    const blank = launch({ ...start, args: start.args.with(0, blankFolder) }, 'body', settleMs);
    const tare = launch(start, '[aria-label=Total]:has(strong)', settleMs);
    if (tare.text.includes('unknown')) throw new Error(`Not every tool was in the cache: ${tare.text}`);
    return { tare, blank };
  };
  // Fills the disk's and Chromium's caches for both, as a person's earlier launches have. A script's compiled
  // code is kept from its second run on.
  for (let warming = 0; warming < 2; warming += 1) round(SETTLE_MS / 4);
  const timed = Array.from({ length: TIME_ROUNDS }, () => round(0));
  const settled = Array.from({ length: MEMORY_ROUNDS }, () => round(SETTLE_MS));

  const row = (work: string, rounds: typeof timed, key: Exclude<keyof Reading, 'text'>): Result => ({
    work,
    baseline: 'a blank Electron window',
    measured: median(rounds.map(({ tare }) => tare[key] ?? 0)),
    against: median(rounds.map(({ blank }) => blank[key] ?? 0)),
    unit: key === 'ms' ? 'ms' : 'MB',
    target: key === 'ms' ? TIME_TARGET : MEMORY_TARGET,
  });
  return [
    row(`Launch until figures show, ${TOOLS} cached tools`, timed, 'ms'),
    row('Memory with that page open, summed working sets', settled, 'workingSets'),
    row('Memory with that page open, summed proportional set sizes', settled, 'proportional'),
  ].filter(({ against }) => against > 0);
}

export function run(lab: Lab): Promise<Result[]> {
  cacheTools(lab, TOOLS, 6, 'claude-code');
  // As from an icon, so that Tare also has to ask the login shell for its variables.
  return withWindow(lab, (start) => compare({ ...start, env: { ...start.env, SHELL: '/bin/bash' } }, blankApp(lab)));
}
