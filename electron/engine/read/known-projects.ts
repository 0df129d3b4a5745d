import { baseName } from '../../../shared/inventory/paths.ts';
import type { KnownProject } from '../../../shared/projects.ts';
import { PATIENCE_MS, probeFolders } from '../../base/runtime/folder-probe.ts';
import { CLIENTS } from '../../clients/index.ts';
import { checkoutOf, otherCheckouts, projectAround } from '../../clients/kit/config/folders.ts';
import { realPathOf } from '../../files/config-files.ts';
import type { Engine } from './engine.ts';

const GONE = ['ENOENT', 'ENOTDIR'];

function troubleOf(folder: string, code: string | undefined): KnownProject['trouble'] {
  return code === undefined
    ? {
        state: 'slow',
        message: `${folder} did not answer within ${PATIENCE_MS / 1000} s. If it is on a network or an external disk, connect that and try again.`,
      }
    : { state: 'unreadable', message: `${folder} cannot be read (${code}). Check its permissions.` };
}

/** From every client's own records, and the folders that Tare's window has had open. `from` is where it is asked. */
export async function knownProjects(engine: Engine, from: string, also: string[] = []): Promise<KnownProject[]> {
  const site = engine.siteOf(from);
  const recorded = await Promise.all(CLIENTS.map((client) => client.folders?.(site) ?? []));
  const named = [...also, ...recorded.flat(), ...(engine.settings.readIfSound()?.recentProjects ?? [])];
  const folders = [...new Set(named.filter(site.paths.isAbsolute).map((folder) => site.paths.resolve(folder)))];
  const answers = await probeFolders(folders, engine.environment);

  const projects = new Map<string, KnownProject>();
  for (const folder of folders) {
    const code = answers.get(folder);
    if (code && GONE.includes(code)) continue;
    if (code !== null) {
      projects.set(folder, { path: folder, worktrees: [], trouble: troubleOf(folder, code) });
      continue;
    }
    const path = projectAround({ ...site, project: realPathOf(folder) });
    const own = { ...site, project: path };
    if (!projects.has(path))
      projects.set(path, { path, worktrees: checkoutOf(own)?.root === path ? otherCheckouts(own) : [] });
  }
  const nameOf = ({ path }: KnownProject): string => `${baseName(path).toLowerCase()} ${path}`;
  return [...projects.values()].sort((one, other) => (nameOf(one) < nameOf(other) ? -1 : 1));
}
