import fs from 'node:fs';
import path from 'node:path';
import { build } from 'vite';
import { TareError } from '../electron/base/errors.ts';
import { TARGETS, type Target } from './targets.ts';

const COMMAND = 'cli.cjs';
const SHEBANG = '#!/usr/bin/env node\n';

/** By rename, so that a program that is running from dist/ never meets a missing or half-written file. */
function replaceFile(file: string, contents: string | Uint8Array, mode: number): void {
  const draft = path.join(path.dirname(file), `.${process.pid}.${path.basename(file)}`);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(draft, contents, { mode });
  fs.renameSync(draft, file);
}

async function bundleTarget({ config, folder, prefix, data = {} }: Target): Promise<void> {
  const files = [await build(config)].flat().flatMap((result) => ('output' in result ? result.output : []));
  for (const file of files) {
    const destination = path.join(folder, file.fileName);
    if (file.type === 'asset') replaceFile(destination, file.source, 0o644);
    else if (file.fileName !== COMMAND) replaceFile(destination, file.code, 0o644);
    else replaceFile(destination, file.code.startsWith('#!') ? file.code : SHEBANG + file.code, 0o755);
  }
  for (const [name, make] of Object.entries(data)) replaceFile(path.join(folder, name), make(), 0o644);

  const current = new Set(files.map((file) => file.fileName.split('/')[0]));
  const isStale = (name: string): boolean => name.startsWith(prefix) && !name.startsWith('.') && !current.has(name);
  for (const name of fs.readdirSync(folder).filter(isStale)) {
    fs.rmSync(path.join(folder, name), { recursive: true, force: true });
  }
}

/** Builds the named targets into dist/, or all of them when none is named. */
export async function bundle(names: string[] = []): Promise<void> {
  const known = [...TARGETS.keys()];
  const targets = (names.length > 0 ? names : known).map((name) => {
    const target = TARGETS.get(name);
    if (!target) throw new TareError('usage', `There is no target "${name}". Choose from: ${known.join(', ')}.`);
    return target;
  });
  for (const target of targets) await bundleTarget(target);
}
