import fs from 'node:fs';
import path from 'node:path';
import { build, type Configuration, DIR_TARGET, Platform } from 'electron-builder';
import { currentEnvironment } from '../electron/environment.ts';
import { electronFolderOf, findElectron } from '../electron/runtime/find-electron.ts';
import { bundle } from './bundle.ts';
import { runScript } from './script.ts';
import { ROOT } from './targets.ts';

const CONFIG: Configuration = {
  appId: 'app.tare.desktop',
  directories: { output: 'release', buildResources: 'build/icons' },
  // electron-builder adds package.json's `dependencies`: the demo's servers and native modules. The rest is bundled.
  files: ['dist/**', 'LICENSE'],
  // The demo's servers and the command line are run by plain Node too, which cannot read an archive.
  asar: false,
  npmRebuild: false,
  linux: { category: 'Development' },
  mac: { category: 'public.app-category.developer-tools' },
};

await runScript(async () => {
  const environment = currentEnvironment();
  await bundle();
  const electronDist = electronFolderOf(await findElectron(environment), environment.platform);
  const electronVersion = fs.readFileSync(path.join(electronDist, 'version'), 'utf8').trim().replace(/^v/, '');
  await build({
    projectDir: ROOT,
    targets: Platform.current().createTarget(DIR_TARGET),
    publish: 'never',
    config: { ...CONFIG, electronDist, electronVersion },
  });
  console.log(`Packed Tare into ${path.join(ROOT, 'release')}.`);
  return 0;
});
