// The start script on Windows. cmd reads a batch file in the console's code page, so only ASCII is safe in one.
import path from 'node:path';
import { type Installation, isPackaged, lastingWords } from './installation.ts';

const FOLDER = '%TARE_SCRIPT_FOLDER%';
/** In a subroutine, since `%~dp0` is the working folder where the script was called by a bare name in quotes. */
const FIND_FOLDER = ['goto find', ':folder', 'set "TARE_SCRIPT_FOLDER=%~dp0"', 'exit /b', ':find', 'call :folder'];
/** By its path, since the working folder may have a `chcp` too. It gets no input, which it would use up. */
const CHCP = '%SystemRoot%\\System32\\chcp.com';
const TO_UTF8 = [
  `for /f "tokens=2 delims=:." %%p in ('${CHCP} ^<nul') do set "TARE_CODE_PAGE=%%p"`,
  `${CHCP} 65001 <nul >nul`,
];
const FROM_UTF8 = `${CHCP} %TARE_CODE_PAGE% <nul >nul`;

const isAscii = (text: string): boolean => /^\p{ASCII}*$/u.test(text);
const escaped = (word: string): string => word.replaceAll('%', '%%');

/** The accent is mostly in the person's name, which the way from the script's own folder leaves out. */
function spelling(file: string, script: string): string {
  const relative = path.relative(path.dirname(script), file);
  return isAscii(file) || !isAscii(relative) ? escaped(file) : FOLDER + escaped(relative);
}

export function batchScript(file: string, installation: Installation, says: { purpose: string; gone: string }): string {
  const paths = lastingWords(installation, 'cli.cjs').map((word) => spelling(word, file));
  // A path that has no such spelling is read as UTF-8, and the console then gets its code page back.
  const kept = paths.flatMap((word, index) => (isAscii(word) ? [] : [`set "TARE_PATH_${index}=${word}"`]));
  const [runtime, script] = paths.map((word, index) => (isAscii(word) ? `"${word}"` : `"%TARE_PATH_${index}%"`));
  return [
    '@echo off',
    `rem ${says.purpose}`,
    'setlocal',
    ...(paths.some((word) => word.startsWith(FOLDER)) ? FIND_FOLDER : []),
    ...(kept.length > 0 ? [...TO_UTF8, ...kept, FROM_UTF8] : []),
    ...(installation.isElectron ? ['set ELECTRON_RUN_AS_NODE=1'] : []),
    `if not exist ${isPackaged(installation) ? runtime : script} (echo ${says.gone} 1>&2 & exit /b 127)`,
    `${runtime} ${script} %*`,
    '',
  ].join('\r\n');
}

/** The first release wrote every path as it is. */
export const isMisread = (text: string): boolean => !isAscii(text) && !text.includes(FROM_UTF8);

/** The files without which the script cannot start Tare. */
export function neededByBatch(file: string, text: string): string[] {
  return [...text.matchAll(/^(?:if not exist )?"(.*?)"/gm)].map(([, word = '']) => {
    const name = /^%(TARE_PATH_\d)%$/.exec(word)?.[1];
    const written = (name && new RegExp(`^set "${name}=(.*)"`, 'm').exec(text)?.[1]) || word;
    return path.resolve(path.dirname(file), written.replace(FOLDER, '').replaceAll('%%', '%'));
  });
}
