import { plainLine } from './format.ts';

export const baseName = (file: string): string => plainLine(file.split(/[\\/]/).findLast(Boolean) ?? file);

function below(folder: string, file: string): string | null {
  const rest = file.slice(folder.length);
  return folder !== '' && file.startsWith(folder) && /^([\\/]|$)/.test(rest) ? rest : null;
}

export function fromHome(file: string, home: string): string {
  const rest = below(home, file);
  return plainLine(rest === null ? file : `~${rest}`);
}

/** From the project where the file is the project's own, or else from "~". */
export function shortPath(file: string, home: string, project: string): string {
  const rest = below(project, home) === null ? below(project, file) : null;
  return rest ? plainLine(rest.slice(1)) : fromHome(file, home);
}
