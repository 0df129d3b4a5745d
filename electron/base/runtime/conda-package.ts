import fs from 'node:fs';
import path from 'node:path';
import type { Environment } from '../environment.ts';
import { itemsOf, valueAt } from '../json.ts';
import { outputOf } from '../processes/run-program.ts';

export interface CondaPackage {
  spec: string;
  sha256: string;
  /** In conda's words, such as win-64. By default, this machine's. */
  platform?: string;
}

const STEP_DEADLINE_MS = 300_000;

/** Gives the folder in `work` that has it. It is installed by its address, since by name it would bring all it needs. */
export async function installCondaPackage(
  { spec, sha256, platform }: CondaPackage,
  work: string,
  environment: Environment,
): Promise<string> {
  const variables = {
    ...environment.variables,
    MAMBA_ROOT_PREFIX: work,
    CONDA_PKGS_DIRS: path.join(work, 'pkgs'),
  };
  const forPlatform = platform ? ['--platform', platform] : [];
  const micromamba = (...args: string[]): Promise<string> =>
    outputOf('micromamba', [...args, ...forPlatform], { ...environment, variables }, STEP_DEADLINE_MS);

  const found = await micromamba('search', '--json', '--override-channels', '--channel', 'conda-forge', spec);
  const builds = itemsOf(valueAt(JSON.parse(found), 'result', 'pkgs'));
  const pinned = builds.find((build) => valueAt(build, 'sha256') === sha256);
  if (!pinned) throw new Error(`it has no build of ${spec} for ${platform ?? 'this machine'}`);

  const prefix = path.join(work, 'package');
  const lockfile = path.join(work, 'package.txt');
  fs.writeFileSync(lockfile, `@EXPLICIT\n${valueAt(pinned, 'url')}#${sha256}\n`);
  await micromamba('create', '--quiet', '--yes', '--prefix', prefix, '--file', lockfile);
  return prefix;
}
