import { type Environment, pathsOf } from '../../base/environment.ts';
import type { Site } from '../kit/client.ts';

export function codexHome({ home, variables, platform }: Environment, project: string): string {
  return pathsOf(platform).resolve(project, variables.CODEX_HOME || pathsOf(platform).join(home, '.codex'));
}

export function systemFolder({ platform, systemDir, variables }: Environment): string {
  const { join } = pathsOf(platform);
  if (platform === 'win32') return join(systemDir, 'OpenAI', 'Codex');
  // Codex keeps to /etc on macOS too.
  return join(platform === 'darwin' && !variables.TARE_SYSTEM_DIR ? '/etc' : systemDir, 'codex');
}

export const userFile = ({ environment, project, paths }: Site): string =>
  paths.join(codexHome(environment, project), 'config.toml');

export const projectFile = (site: Site, folder: string): string => site.paths.join(folder, '.codex', 'config.toml');
