// Lived-in homes for the gate's tests: a person, and a teammate who pulls the project.
import fs from 'node:fs';
import path from 'node:path';
import { makeScratch, type Scratch } from './scratch.ts';
import { type Program, Workbench } from './workbench.ts';

export const TOOLS = ['read', 'write', 'erase'];
/** What a repository holds of each client's config, and of Tare's. */
const TRACKED =
  /^(?:\.mcp\.json|\.tare\.json|opencode\.json|\.(?:claude|codex|gemini|grok|opencode)\/(?!settings\.local).+)$/;

export interface Person {
  scratch: Scratch;
  bench: Workbench;
}

/** Someone who has told every client to trust the project. */
export function newPerson(program: Program): Person {
  const scratch = makeScratch();
  const folder = JSON.stringify(scratch.project);
  scratch.write('home/.codex/config.toml', `[projects.${folder}]\ntrust_level = "trusted"\n`);
  scratch.write('home/.grok/trusted_folders.toml', `[folders.${folder}]\ntrusted = true\n`);
  scratch.write('home/.gemini/trustedFolders.json', { [scratch.project]: 'TRUST_FOLDER' });
  return { scratch, bench: new Workbench(scratch, program) };
}

export function trackedFiles({ scratch }: Person): Record<string, string> {
  const names = fs.readdirSync(scratch.project, { recursive: true, encoding: 'utf8' });
  const isFile = (name: string): boolean => fs.statSync(path.join(scratch.project, name)).isFile();
  const tracked = names.filter((name) => TRACKED.test(name) && isFile(name));
  return Object.fromEntries(tracked.map((name) => [name, scratch.read(path.join('project', name)) ?? '']));
}

export function pull(teammate: Person, from: Person): void {
  for (const name of Object.keys(trackedFiles(teammate))) fs.rmSync(path.join(teammate.scratch.project, name));
  for (const [name, text] of Object.entries(trackedFiles(from)))
    teammate.scratch.write(path.join('project', name), text);
}
