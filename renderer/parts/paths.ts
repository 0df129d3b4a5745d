import { plainLine, plainText } from '../../shared/format.ts';
import { useStore } from '../state/store.ts';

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

export function useShortPath(): (file: string) => string {
  const home = useStore((state) => state.view?.home ?? '');
  const project = useStore((state) => state.view?.project ?? '');
  return (file) => shortPath(file, home, project);
}

/** Makes the engine's sentences safe to show, with "~" for the home folder in the paths that they name. */
export function useProse(): (text: string) => string {
  const home = useStore((state) => state.view?.home ?? '');
  const separator = home.includes('\\') ? '\\' : '/';
  return (text) => plainText(home === '' ? text : text.replaceAll(` ${home}${separator}`, ` ~${separator}`));
}
