import fs from 'node:fs';
import path from 'node:path';
import type { Environment } from '../base/environment.ts';
import { ConfigFiles } from './config-files.ts';

/** The file in which a macOS profile holds an administrator's settings for this preference domain, if there is one. */
export function managedProfile(domain: string, { platform, systemDir }: Environment): string | undefined {
  if (platform !== 'darwin') return undefined;
  const [files, folder] = [new ConfigFiles(), path.join(systemDir, '..', 'Managed Preferences')];
  return ['', ...files.list(folder)]
    .map((user) => path.join(folder, user, `${domain}.plist`))
    .find((file) => fs.existsSync(file));
}
