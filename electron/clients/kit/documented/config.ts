import type { Problem, Scope } from '../../../../shared/inventory/inventory.ts';
import { isObject, valueAt } from '../../../base/json.ts';
import { realPathOf } from '../../../files/config-files.ts';
import type { Site } from '../client.ts';
import { brokenFile, misplacedServers, wrongEncoding } from '../config/problems.ts';
import { counts } from '../config/scopes.ts';
import type { Description, ServerFile } from './description.ts';

export interface Layer extends ServerFile {
  value: unknown;
}

export interface Config {
  client: Description;
  site: Site;
  /** Strongest first. */
  layers: Layer[];
  /** Where a new entry goes. */
  targets: Map<Scope, ServerFile>;
  problems: Problem[];
}

function readFile({ client, site, problems }: Config, { file, key, kindred }: ServerFile): unknown {
  const { value, error, relaxed, encoding } = site.files.json(file);
  const { title } = client;
  const comments = kindred ? 'allowed' : client.comments;
  const effect = `${title} is not expected to load its servers.`;
  const marked = encoding === 'utf8-bom' ? { cause: 'a byte order mark (BOM)', line: 1, column: 1 } : null;
  const extra = comments === 'allowed' ? null : (marked ?? relaxed);
  const flaw = error ?? (extra && comments === 'rejected' && { ...extra, cause: `${extra.cause} is not allowed` });
  const isWide = encoding.startsWith('utf16');
  if (isWide || flaw) {
    problems.push(flaw && !isWide ? brokenFile(file, flaw, effect) : wrongEncoding('broken', file, effect));
    return undefined;
  }
  if (extra) {
    const message = `This file has ${extra.cause}, which plain JSON does not allow. If ${title} shows none of its servers, take that out.`;
    problems.push({ kind: 'notice', file, line: extra.line, column: extra.column, message });
  }
  const servers = valueAt(value, key);
  if (servers === undefined || isObject(servers)) problems.push(...misplacedServers(title, file, value, key));
  else {
    problems.push(brokenFile(file, { cause: `"${key}" has to be an object with one entry a server` }, effect));
  }
  return value;
}

export function readConfig(client: Description, site: Site): Config {
  const config: Config = { client, site, layers: [], targets: new Map(), problems: [] };
  const inHome = realPathOf(site.project) === realPathOf(site.environment.home);
  const files = client.files(site).filter(({ scope }) => scope === 'user' || !inHome);
  for (const scope of ['project', 'user'] as const) {
    const own = files.filter((file) => file.scope === scope && !file.borrowed);
    const [used, other] = own.filter(({ file }) => site.files.json(file).exists);
    const target = used ?? own.at(-1);
    if (target) config.targets.set(scope, target);
    if (used && other && counts(site, scope)) {
      const message = `Releases of ${client.title} differ in whether they read this file or ${used.file}. Tare counts both: remove the one that yours does not open.`;
      config.problems.push({ kind: 'notice', file: other.file, message });
    }
  }
  config.layers = files
    .filter(({ scope }) => counts(site, scope))
    .map((file) => ({ ...file, value: readFile(config, file) }));
  return config;
}
