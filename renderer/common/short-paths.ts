import { plainText } from '../../shared/inventory/format.ts';
import { shortPath } from '../../shared/inventory/paths.ts';
import { useStore } from '../state/store.ts';

export function useShortPath(): (file: string) => string {
  const home = useStore((state) => state.view?.home ?? '');
  const project = useStore((state) => state.view?.project ?? '');
  return (file) => shortPath(file, home, project);
}

/** Makes the engine's sentences safe to show, with "~" for the home folder in the paths that they name. */
export function useProse(): (text: string) => string {
  const home = useStore((state) => state.view?.home ?? '');
  const separator = home.includes('\\') ? '\\' : '/';
  return (text) =>
    plainText(home === '' ? text : ` ${text}`.replaceAll(` ${home}${separator}`, ` ~${separator}`).slice(1));
}
