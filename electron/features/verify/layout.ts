// The copy has the layout of the user's machine, below one folder. Without that folder, its paths are the real ones.
import path from 'node:path';
import type { Site } from '../../clients/kit/client.ts';
import { checkoutOf, isWithin } from '../../clients/kit/config/folders.ts';
import type { Stage } from '../../clients/kit/verify-adapter.ts';

export interface Layout extends Pick<Stage, 'home' | 'project' | 'startIn' | 'placeOf'> {
  root: string;
  temporary: string;
}

export function layoutIn(root: string, site: Site): Layout {
  const { home, platform } = site.environment;
  const placeOf = (file: string): string => path.join(root, 'at', path.resolve(file).replace(/^(\w):/, '$1'));
  // A checkout around the home would make the user's files the project's too.
  const top = [checkoutOf(site)?.root, site.project].find((folder) => folder && !isWithin(folder, home, platform));
  const project = top ? placeOf(top) : path.join(placeOf(site.project), 'project');
  const startIn = top ? placeOf(site.project) : project;
  return { root, home: placeOf(home), project, startIn, temporary: path.join(root, 'tmp'), placeOf };
}

/** The text as the client would have sent it from the user's own folders. */
export function withRealPaths(text: string, { root, startIn, temporary, placeOf }: Layout, { project }: Site): string {
  const mirror = path.join(root, 'at');
  const started = text.replaceAll(temporary, '/tmp').replaceAll(startIn, placeOf(project));
  const [first = '', ...rest] = started.split(mirror);
  return first + rest.map((part) => (path.sep === '/' ? part : part.replace(/^\\(\w)/, '$1:'))).join('');
}

/** Some built-ins name the folders that they run in, and are measured with these. */
export const withTypicalPaths = (text: string, { home, project, startIn, temporary }: Layout): string =>
  text
    .replaceAll(temporary, '/tmp')
    .replaceAll(startIn, '/scratch/project')
    .replaceAll(project, '/scratch/project')
    .replaceAll(home, '/scratch/home');
