// A short script that starts one installation's command line: the gateway's launcher, and `tare` on the PATH.
import fs from 'node:fs';
import path from 'node:path';
import { type Installation, isPackaged, lastingWords } from './installation.ts';

const GONE = 'Tare is no longer where it was. Open it once, or install it again.';
const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

function batchScript(purpose: string, installation: Installation): string {
  const [runtime, script] = lastingWords(installation, 'cli.cjs').map((word) => `"${word.replaceAll('%', '%%')}"`);
  return [
    '@echo off',
    `rem ${purpose}`,
    'setlocal',
    ...(installation.isElectron ? ['set ELECTRON_RUN_AS_NODE=1'] : []),
    `if not exist ${isPackaged(installation) ? runtime : script} (echo ${GONE} 1>&2 & exit /b 127)`,
    `${runtime} ${script} %*`,
    '',
  ].join('\r\n');
}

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
  const text = (file.endsWith('.cmd') ? batchScript : shellScript)(purpose, installation);
  if (fs.existsSync(file) && fs.readFileSync(file, 'utf8') === text) return;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  // By rename, since a client may be starting it just now.
  fs.writeFileSync(`${file}.${process.pid}`, text, { mode: 0o755 });
  fs.renameSync(`${file}.${process.pid}`, file);
}

/** Whether a file that the script needs has gone. */
export function leadsNowhere(text: string): boolean {
  const inShell = [...text.matchAll(/^(?:runtime|script)='(.*)'$/gm)].map(([, file]) => file?.replaceAll(`'\\''`, "'"));
  const inBatch = [...text.matchAll(/^(?:if not exist )?"(.*?)"/gm)].map(([, file]) => file?.replaceAll('%%', '%'));
  return [...inShell, ...inBatch].some((file) => file && !fs.existsSync(file));
}
