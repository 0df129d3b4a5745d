// A short script that starts one installation's command line: the gateway's launcher, and `tare` on the PATH.

import fs from 'node:fs';
import path from 'node:path';
import { whenFree } from '../when-free.ts';
import { batchScript, isMisread, neededByBatch } from './batch-script.ts';
import { type Installation, isPackaged, lastingWords } from './installation.ts';

const GONE = 'Tare is no longer where it was. Open it once, or install it again.';
const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

function shellScript(purpose: string, installation: Installation): string {
  const [runtime, ...rest] = lastingWords(installation, 'cli.cjs').map(quoted);
  const exec = `${installation.isElectron ? 'ELECTRON_RUN_AS_NODE=1 ' : ''}exec "$runtime"`;
  const start = isPackaged(installation)
    ? `[ -x "$runtime" ] && ${exec} ${rest.join(' ')} "$@"`
    : `script=${rest[0]}
if [ -f "$script" ]; then
  [ -x "$runtime" ] || runtime=node
  ${exec} "$script" "$@"
fi`;
  return `#!/bin/sh
# ${purpose}
runtime=${runtime}
${start}
other=$(command -v tare) && ! [ "$other" -ef "$0" ] && exec "$other" "$@"
echo ${quoted(GONE)} >&2
exit 127
`;
}

export const scriptName = (platform: NodeJS.Platform): string => (platform === 'win32' ? 'tare.cmd' : 'tare');

/** `purpose` becomes a comment, for whoever comes across the file. */
export function writeStartScript(file: string, purpose: string, installation: Installation): void {
  const text = file.endsWith('.cmd')
    ? batchScript(file, installation, { purpose, gone: GONE })
    : shellScript(purpose, installation);
  if (fs.existsSync(file) && fs.readFileSync(file, 'utf8') === text) return;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  // By rename, since a client may be starting it just now.
  fs.writeFileSync(`${file}.${process.pid}`, text, { mode: 0o755 });
  whenFree(() => fs.renameSync(`${file}.${process.pid}`, file));
}

/** Whether the script cannot find a file that it needs. */
export function leadsNowhere(script: string): boolean {
  const text = fs.readFileSync(script, 'utf8');
  if (script.endsWith('.cmd')) return isMisread(text) || !neededByBatch(script, text).every(fs.existsSync);
  const inShell = [...text.matchAll(/^(?:runtime|script)='(.*)'$/gm)].map(([, file]) => file?.replaceAll(`'\\''`, "'"));
  return inShell.some((file) => file && !fs.existsSync(file));
}
