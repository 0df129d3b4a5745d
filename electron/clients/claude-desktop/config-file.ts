import type { Site } from '../kit/client.ts';
import { appDataOf } from '../kit/documented/places.ts';

const IN_APP_DATA = ['Claude', 'claude_desktop_config.json'];

/** The usual Windows installer makes a package, whose own copy of AppData hides the same file in the real one. */
function packagedFile({ environment: { platform, variables, home }, paths, files }: Site): string | undefined {
  if (platform !== 'win32') return undefined;
  const packages = paths.join(variables.LOCALAPPDATA || paths.join(home, 'AppData', 'Local'), 'Packages');
  const copies = files
    .list(packages)
    .filter((name) => name.startsWith('Claude_'))
    .map((name) => paths.join(packages, name, 'LocalCache', 'Roaming', ...IN_APP_DATA));
  return copies.find((file) => files.exists(file)) ?? copies[0];
}

export function configFile(site: Site): string {
  const [packaged, plain] = [packagedFile(site), site.paths.join(appDataOf(site.environment), ...IN_APP_DATA)];
  // Windows shows a package the real file for as long as it has none of its own.
  return packaged && (site.files.exists(packaged) || !site.files.exists(plain)) ? packaged : plain;
}
