import { DAY_MS, USAGE_DAYS, type UsageReport } from '../../../shared/budget/usage.ts';
import { type Environment, pathsOf } from '../../base/environment.ts';
import { messageOf, systemCodeOf } from '../../base/errors.ts';
import { isWithin } from '../../clients/kit/config/folders.ts';
import type { HistoryReader, HistorySearch } from '../../clients/kit/history/history.ts';
import { pace } from '../../clients/kit/history/pace.ts';
import { Tally } from '../../clients/kit/history/tally.ts';
import { cacheFileOf, type KeptExtract, loadExtracts, saveExtracts } from './extract-cache.ts';

export interface UsageOptions {
  environment: Environment;
  /** The client's id, which names its cache. */
  client: string;
  project: string;
  days: number;
  now: number;
}

const isOfProject = (folder: string, { environment: { platform }, project }: UsageOptions): boolean =>
  pathsOf(platform).isAbsolute(folder) && isWithin(project, folder, platform);

/** Reads the parts that have changed since they were cached. */
async function currentExtracts(
  reader: HistoryReader,
  { environment, client, project, days, now }: UsageOptions,
  warn: HistorySearch['warn'],
): Promise<KeptExtract[]> {
  const file = cacheFileOf(environment.dataDir, client);
  const cached = loadExtracts(file);
  // A look at a shorter period must not empty the cache for the usual one.
  const since = now - Math.max(days, USAGE_DAYS) * DAY_MS;
  const extracts: KeptExtract[] = [];
  for await (const part of reader.parts({ environment, project, since, warn })) {
    await pace();
    const { signature, changedAt } = part;
    if (changedAt < since) continue;
    const key = JSON.stringify([part.file, part.section]);
    const previous = cached.get(key);
    try {
      extracts.push(previous?.signature === signature ? previous : { ...(await part.read(previous)), key, signature });
    } catch (error) {
      warn(part.file, error);
    }
  }
  const same = extracts.length === cached.size && extracts.every((extract) => cached.get(extract.key) === extract);
  if (!same) saveExtracts(file, extracts);
  return extracts;
}

/** Never rejects. What cannot be read becomes a warning, and leaves use unknown: the rest would make tools look unused. */
export async function readUsage(reader: HistoryReader, options: UsageOptions): Promise<UsageReport> {
  const warnings = new Set<string>();
  const warn = (file: string, cause: unknown): void => {
    // Clients delete old sessions at any time.
    if (systemCodeOf(cause) === 'ENOENT') return;
    warnings.add(
      `${file} could not be read (${messageOf(cause)}). Any tool may have been called there, so use is unknown. Make it readable, or move it away.`,
    );
  };
  try {
    const extracts = await currentExtracts(reader, options, warn);
    if (warnings.size > 0) return { here: null, everywhere: null, warnings: [...warnings] };
    const folders = new Set(extracts.map(({ folder }) => folder));
    const own = new Set([...folders].filter((folder) => folder !== null && isOfProject(folder, options)));
    const tally = new Tally(options, extracts);
    await tally.add(extracts.filter(({ folder }) => own.has(folder)));
    const here = tally.usage(reader);
    await tally.add(extracts.filter(({ folder }) => !own.has(folder)));
    return { here, everywhere: tally.usage(reader), warnings: [...warnings] };
  } catch (error) {
    warn(`The history of ${options.client}`, error);
    return { here: null, everywhere: null, warnings: [...warnings] };
  }
}
