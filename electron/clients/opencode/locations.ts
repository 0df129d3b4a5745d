import type { Scope, Source } from '../../../shared/inventory/inventory.ts';
import type { Site } from '../kit/client.ts';
import { checkoutOf, foldersUp } from '../kit/config/folders.ts';
import { isBefore } from '../kit/rules/names.ts';

export type Major = 1 | 2;

export const majorOf = (version: string): Major => (isBefore(version, '2') ? 1 : 2);

export const INLINE_CONFIG = 'OPENCODE_CONFIG_CONTENT';

export function globalFolder({ environment, project, paths }: Site, major: Major): string {
  const { join, resolve } = paths;
  const { OPENCODE_CONFIG_DIR, XDG_CONFIG_HOME } = environment.variables;
  if (major === 2 && OPENCODE_CONFIG_DIR) return resolve(project, OPENCODE_CONFIG_DIR);
  return join(XDG_CONFIG_HOME || join(environment.home, '.config'), 'opencode');
}

export function readsProject({ environment: { variables } }: Site, major: Major): boolean {
  const newer = major === 2 ? variables.OPENCODE_CONFIG_PROJECT_DISABLE : undefined;
  return !/^(?:1|true)$/i.test(newer ?? variables.OPENCODE_DISABLE_PROJECT_CONFIG ?? '');
}

/** Every place that this release reads, lowest priority first. */
export function locate(site: Site, major: Major): Source[] {
  const { environment, project, paths } = site;
  const { join, resolve } = paths;
  const { OPENCODE_CONFIG, OPENCODE_CONFIG_DIR } = environment.variables;
  const inFolder = (folder: string, scope: Source['scope']): Source[] =>
    ['opencode.json', 'opencode.jsonc'].map((name) => ({ file: join(folder, name), scope }));
  // What lies in the home folder holds for every project below it.
  const scopeOf = (folder: string): Source['scope'] => (folder === environment.home ? 'user' : 'project');

  const global = globalFolder(site, major);
  const upward = readsProject(site, major) ? foldersUp(site, major === 1 ? checkoutOf(site)?.root : undefined) : [];
  const downward = upward.toReversed();
  const sources: Source[] = [
    ...(major === 1 ? [{ file: join(global, 'config.json'), scope: 'user' } as const] : []),
    ...inFolder(global, 'user'),
    ...(OPENCODE_CONFIG ? [{ file: resolve(project, OPENCODE_CONFIG), scope: 'user' } as const] : []),
    ...downward.filter((folder) => folder !== global).flatMap((folder) => inFolder(folder, scopeOf(folder))),
    ...(major === 1 ? upward : downward).flatMap((folder) => inFolder(join(folder, '.opencode'), scopeOf(folder))),
    ...(major === 1 ? inFolder(join(environment.home, '.opencode'), 'user') : []),
    ...(major === 1 && OPENCODE_CONFIG_DIR ? inFolder(resolve(project, OPENCODE_CONFIG_DIR), 'user') : []),
    site.invocation ? { file: site.invocation.file, scope: 'user' } : { file: INLINE_CONFIG, scope: 'environment' },
    ...inFolder(join(environment.systemDir, 'opencode'), 'managed'),
  ];
  return sources.filter((source, index) => sources.findIndex(({ file }) => file === source.file) === index);
}

export function agentPath(site: Site, scope: Scope, name: string, major: 1 | 2 = 2): string {
  const { join } = site.paths;
  return join(scope === 'user' ? globalFolder(site, major) : join(site.project, '.opencode'), 'agents', `${name}.md`);
}
