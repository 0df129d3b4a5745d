// A new Windows under Wine, with Node and Tare installed in the home of a person whose name has a space and accents.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { makeScratch, REPOSITORY, type Run } from '../support/scratch.ts';
import { windowsBuildOf } from './programs.ts';

const USER = 'José Núñez';
export const HOME = `C:\\users\\${USER}`;
/** Where npm puts the commands that it installs. */
export const NPM = `${HOME}\\AppData\\Roaming\\npm`;
export const CLI = `${NPM}\\node_modules\\tare\\dist\\cli.cjs`;
const NODE = `${HOME}\\AppData\\Local\\node`;
const POWERSHELL = 'C:\\Program Files\\PowerShell';
const DEADLINE_MS = 120_000;

export interface Job {
  command: string;
  args: string[];
  cwd?: string;
  input?: string;
  variables?: Record<string, string>;
  windowsVerbatimArguments?: boolean;
}

/** Wine shows this machine's files as the drive Z. */
export const onZ = (file: string): string => path.win32.join('Z:', file);
export const helper = (name: string): string => onZ(path.join(import.meta.dirname, name));

export class Wine {
  private readonly scratch = makeScratch();
  private readonly prefix = path.join(this.scratch.root, 'prefix');
  private readonly env = {
    HOME: this.scratch.home,
    PATH: process.env.PATH,
    USER,
    LANG: 'C.UTF-8',
    WINEPREFIX: this.prefix,
    WINEDEBUG: '-all',
    WINEPATH: [NPM, NODE, POWERSHELL].join(';'),
  };

  /** Without pipes, which Wine's own services would hold open. */
  private async unix(command: string, args: string[], variables: Record<string, string> = {}): Promise<unknown> {
    const options = { cwd: this.scratch.root, env: { ...this.env, ...variables }, timeout: DEADLINE_MS };
    const [status] = await once(spawn(command, args, { ...options, stdio: 'ignore' }), 'exit');
    return status;
  }

  private async boot(): Promise<void> {
    fs.mkdirSync(this.prefix);
    // Its services then stay between two commands, until the tests end or have died.
    await this.unix('wineserver', ['--persistent=60']);
    // It would offer to download .NET and a browser.
    const offline = { WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=' };
    for (const args of [
      ['wineboot', '--init'],
      ['winecfg', '-v', 'win10'],
    ]) {
      const status = await this.unix('wine', args, offline);
      if (status !== 0) throw new Error(`wine ${args.join(' ')} ended with ${status}. Is 64-bit Wine installed?`);
    }
  }

  async start(): Promise<void> {
    const [node, powershell] = await Promise.all([windowsBuildOf('node'), windowsBuildOf('powershell'), this.boot()]);
    fs.symlinkSync(node, this.at(NODE));
    fs.mkdirSync(this.at(POWERSHELL));
    for (const name of fs.readdirSync(powershell))
      fs.symlinkSync(path.join(powershell, name), this.at(`${POWERSHELL}\\${name}`));
    // Windows PowerShell 5.1 comes only with Windows, so version 7 answers to its name.
    fs.symlinkSync('pwsh.exe', this.at(`${POWERSHELL}\\powershell.exe`));
    for (const name of ['dist', 'package.json'])
      fs.cpSync(path.join(REPOSITORY, name), this.at(`${NPM}\\node_modules\\tare\\${name}`), { recursive: true });
  }

  /** Ends every process of this prefix, and no other. */
  async stop(): Promise<void> {
    for (const flag of ['--kill', '--wait']) await this.unix('wineserver', [flag]);
    this.scratch.remove();
  }

  /** Where a file of the drive C lies on this machine. */
  at(file: string): string {
    return path.join(this.prefix, 'drive_c', ...file.split('\\').slice(1));
  }

  write(file: string, contents: string | object): void {
    this.scratch.write(this.at(file), contents);
  }

  read(file: string): string | null {
    return this.scratch.read(this.at(file));
  }

  /** Makes the drive C a folder of another drive too, and gives that folder. */
  mapDrive(letter: string): string {
    fs.symlinkSync(this.prefix, path.join(this.prefix, 'dosdevices', `${letter.toLowerCase()}:`));
    return `${letter}:\\drive_c`;
  }

  async run(job: Job): Promise<Run> {
    const file = this.scratch.write(`${randomUUID()}.json`, job);
    const status = await this.unix('wine', [`${NODE}\\node.exe`, helper('relay.js'), onZ(file)]);
    if (status !== 0) throw new Error(`Node ended with ${status} under Wine, as it ran ${job.command}.`);
    return JSON.parse(fs.readFileSync(file, 'utf8'));
  }

  /** The command lines of the Nodes and shells that are running. Each is a process of this machine too. */
  running(): string[] {
    return fs.readdirSync('/proc').flatMap((id) => {
      try {
        const about = (name: string): string => fs.readFileSync(`/proc/${id}/${name}`, 'utf8');
        const isOurs =
          /^(?:node|cmd|pwsh|powershell)\.exe/.test(about('comm')) && about('environ').includes(this.prefix);
        return isOurs ? [about('cmdline').replaceAll('\0', ' ').trim()] : [];
      } catch {
        return [];
      }
    });
  }
}
