import type { Environment } from '../environment.ts';

export function hasDisplay({ platform, variables }: Environment): boolean {
  if (platform === 'darwin' || platform === 'win32') return !variables.SSH_CONNECTION;
  return Boolean(variables.DISPLAY || variables.WAYLAND_DISPLAY);
}
