// Packs dist/ into an app for this system: `npm run dist -- [all | TARGET…] [--output FOLDER]`.
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { build, DIR_TARGET, Platform } from 'electron-builder';
import { currentEnvironment } from '../electron/base/environment.ts';
import { electronFolderOf, findElectron } from '../electron/base/runtime/find-electron.ts';
import { packageRoot } from '../electron/base/runtime/package-root.ts';
import { runScript } from './script.ts';

/** None leaves the choice to electron-builder.yml. */
function targetsFrom(words: string[]): string[] {
  if (words.length === 0) return [DIR_TARGET];
  return words.includes('all') ? [] : words;
}

await runScript(async (args) => {
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options: { output: { type: 'string' } } });
  const environment = currentEnvironment();
  const output = path.resolve(values.output ?? path.join(packageRoot(), 'release'));
  const electronDist = electronFolderOf(await findElectron(environment), environment.platform);
  const electronVersion = fs.readFileSync(path.join(electronDist, 'version'), 'utf8').trim().replace(/^v/, '');
  await build({
    projectDir: packageRoot(),
    targets: Platform.current().createTarget(targetsFrom(positionals)),
    publish: 'never',
    config: { electronDist, electronVersion, directories: { output } },
  });
  console.log(`Packed Tare into ${output}.`);
});
