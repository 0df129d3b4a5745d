// Runs under Wine, and starts the program that a file describes. A Windows Node cannot use a Unix pipe.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const DRAIN_MS = 2000;

const file = String(process.argv[2]);
/** @type {import('./wine.ts').Job} */
const { command, args, variables, input, ...options } = JSON.parse(fs.readFileSync(file, 'utf8'));
// Wine spells it PATH, and Windows Path.
const { PATH: Path, ...others } = process.env;
// PowerShell needs a console, which `windowsHide` gives it.
const child = spawn(command, args, { ...options, env: { ...others, Path, ...variables }, windowsHide: true });
let [stdout, stderr] = ['', ''];
child.stdout.setEncoding('utf8').on('data', (text) => {
  stdout += text;
});
child.stderr.setEncoding('utf8').on('data', (text) => {
  stderr += text;
});
child.stdin.end(input);
// Wine starts its desktop for the first program that asks, and that keeps the program's pipes open.
await Promise.race([once(child, 'close'), once(child, 'exit').then(() => sleep(DRAIN_MS))]);
// Wine's own complaints are not the program's.
fs.writeFileSync(file, JSON.stringify({ status: child.exitCode, stdout, stderr: stderr.replace(/^wine: .*\n/gm, '') }));
process.exit();
