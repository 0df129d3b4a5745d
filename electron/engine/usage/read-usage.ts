import { DAY_MS, USAGE_DAYS, type Usage, type UsageReport } from '../../../shared/budget/usage.ts';
import { groupedBy } from '../../base/collections.ts';
import { type Environment, pathsOf } from '../../base/environment.ts';
import { messageOf, systemCodeOf } from '../../base/errors.ts';
import type { HistoryReader, HistorySearch } from '../../clients/kit/history/history.ts';
import { pace } from '../../clients/kit/history/pace.ts';
import { Tally } from '../../clients/kit/history/tally.ts';
import { cacheFileOf, type KeptExtract, loadExtracts, saveExtracts } from './extract-cache.ts';

export interface UsageOptions {
  environment: Environment;
  /** The client's id, which names its cache. */
  client: string;
  project: string;
  /** The same folder in the repository's other checkouts. Their sessions count as the project's. */
  worktrees?: readonly string[];
  days: number;
  now: number;
}

/** Finds the sessions that were started in some folders, or below them. */
function startedIn(
  extracts: readonly KeptExtract[],
  { environment: { platform } }: UsageOptions,
): (folders: readonly string[]) => KeptExtract[] {
  const { isAbsolute, resolve, sep } = pathsOf(platform);
  const spelt = (folder: string): string => {
    const whole = resolve(platform === 'win32' ? folder.toLowerCase() : folder);
    return whole.endsWith(sep) ? whole : whole + sep;
  };
  const started = [...groupedBy(extracts, ({ folder }) => folder)].flatMap(([folder, own]) =>
    folder !== null && isAbsolute(folder) ? [{ folder: spelt(folder), own }] : [],
  );
  return (folders) => {
    const tops = folders.map(spelt);
    return started.filter(({ folder }) => tops.some((top) => folder.startsWith(top))).flatMap(({ own }) => own);
  };
}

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
async function fromHistory<Result>(
  reader: HistoryReader,
  options: UsageOptions,
  count: (extracts: KeptExtract[]) => Promise<Result>,
): Promise<{ result?: Result; warnings: string[] }> {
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
    if (warnings.size === 0) return { result: await count(extracts), warnings: [] };
  } catch (error) {
    warn(`The history of ${options.client}`, error);
  }
  return { warnings: [...warnings] };
}

export async function readUsage(reader: HistoryReader, options: UsageOptions): Promise<UsageReport> {
  const { result, warnings } = await fromHistory(reader, options, async (extracts) => {
    const own = new Set(startedIn(extracts, options)([options.project, ...(options.worktrees ?? [])]));
    const tally = new Tally(options, extracts);
    await tally.add([...own]);
    const here = tally.usage(reader);
    await tally.add(extracts.filter((extract) => !own.has(extract)));
    return { here, everywhere: tally.usage(reader) };
  });
  return { here: null, everywhere: null, ...result, warnings };
}

/** The use in any number of projects, from one reading of the history. */
export interface UsageByProject {
  /** Of the sessions that were started in these folders or below. */
  within(folders: readonly string[]): Promise<Usage | null>;
  warnings: string[];
}

export async function readUsageByProject(reader: HistoryReader, options: UsageOptions): Promise<UsageByProject> {
  const { result, warnings } = await fromHistory(reader, options, async (extracts) => startedIn(extracts, options));
  const within = async (folders: readonly string[]): Promise<Usage | null> => {
    const own = result?.(folders) ?? [];
    const tally = new Tally(options, own);
    await tally.add(own);
    return tally.usage(reader);
  };
  return { within, warnings };
}
