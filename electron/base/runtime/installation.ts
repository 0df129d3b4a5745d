import path from 'node:path';
import type { Environment } from '../environment.ts';
import { packageRoot } from './package-root.ts';

/** How the Tare that is running was installed. */
export interface Installation {
  /** Node, or Electron standing in for it. */
  runtime: string;
  isElectron: boolean;
  /** Holds dist/. In the packaged app it is an archive, which only Electron can look into. */
  root: string;
  /** The file whose mount holds `runtime` and `root`. They are somewhere else at each run. */
  appImage: string | null;
}

export const isPackaged = ({ root }: Pick<Installation, 'root'>): boolean => root.endsWith('.asar');

export function installationOf({ variables }: Environment): Installation {
  const runtime = process.execPath;
  // A terminal inside another program's AppImage passes on that program's variables.
  const isMounted = variables.APPDIR !== undefined && path.resolve(variables.APPDIR) === path.dirname(runtime);
  const appImage = (isMounted && variables.APPIMAGE) || null;
  return { runtime, isElectron: process.versions.electron !== undefined, root: packageRoot(), appImage };
}

/** The program and arguments that run a file of dist/, today and after this process has gone. */
export function lastingWords({ runtime, root, appImage }: Installation, file: string): [string, ...string[]] {
  const script = path.join(root, 'dist', file);
  if (!appImage) return [runtime, script];
  const fromRuntime = JSON.stringify(path.relative(runtime, script));
  const start = `import(url.pathToFileURL(process.argv[1] = path.join(process.execPath, ${fromRuntime})))`;
  // An AppImage may put --no-sandbox first, where Node refuses it, unless it finds that among its arguments.
  // Here it holds the place of the script's name.
  return [appImage, '-e', start, '--', '--no-sandbox'];
}
