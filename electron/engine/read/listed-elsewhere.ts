// A person's server is the same in every project, so one listing gives it figures in all of them.
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import type { Elsewhere } from '../../../shared/inventory/inventory.ts';
import { inJson } from '../../base/json.ts';
import type { ServerEntry } from '../../clients/kit/client.ts';
import { signatureOf } from '../../files/config-files.ts';
import { digest, readCache, writeCache } from '../../files/own/own-files.ts';
import { type ListingCache, listingKey } from '../../mcp/cache.ts';
import { secretsIn } from '../../mcp/protocol/launch-secrets.ts';
import type { Launch, Listing } from '../../mcp/protocol/listing.ts';
import type { Reading } from './engine.ts';

const MOST_PROJECTS = 50;
const ANY_PROJECT = '<project>';

/** The newest first. `key` leads to the listing, and `content` is a digest of what it says. */
const sightingsShape = z.array(z.object({ project: z.string(), key: z.string(), content: z.string() }));
type Sightings = z.infer<typeof sightingsShape>;

export interface Found {
  listing: Listing | undefined;
  elsewhere?: Elsewhere;
}

/** Every client starts a server in the project's folder, and some also name that in a variable. */
const withoutFolder = (launch: Launch, project: string): string =>
  JSON.stringify(launch).replaceAll(`:${JSON.stringify(project)}`, `:"${ANY_PROJECT}"`);

/** The entry itself, and then the entry with the project's path taken out, where a variable has put that in. */
function namesOf({ target, setup }: Reading, { launch }: ServerEntry): string[] {
  const spelt = withoutFolder(launch, target.project);
  const spellings = new Set([spelt, spelt.replaceAll(inJson(target.project), ANY_PROJECT)]);
  return [...spellings].map((text) => listingKey(JSON.parse(text), setup.handshake));
}

/** Whether it names a file or folder from where it starts. */
function readsProject(launch: Launch, projects: readonly string[]): boolean {
  if (launch.transport !== 'stdio' || !projects.includes(launch.cwd)) return false;
  const { command, args, env } = launch;
  const words = [...(path.basename(command) === command ? [] : [command]), ...args, ...Object.values(env)];
  return (
    args.some((word) => projects.includes(word)) ||
    words
      .map((word) => word.replace(/^-[\w-]+=/, ''))
      .filter((word) => word !== '' && !path.isAbsolute(word))
      .some((word) => /^\.\.?(?:$|[\\/])/.test(word) || projects.some((own) => fs.existsSync(path.join(own, word))))
  );
}

/** A project's own entry may run anything under the same words, unless it only repeats the person's. */
const isPersons = ({ source, shadows }: ServerEntry): boolean =>
  source.scope !== 'project' || shadows.some(({ scope }) => scope === 'user');

/** In which projects each of a person's servers has been listed. */
export class ListedElsewhere {
  private readonly loaded = new Map<string, { signature: string; sightings: Sightings }>();

  constructor(
    private readonly dataDir: string,
    private readonly cache: ListingCache,
  ) {}

  record(reading: Reading, entry: ServerEntry, { tools, instructions }: Listing): void {
    if (!isPersons(entry)) return;
    const { project } = reading.target;
    const key = listingKey(entry.launch, reading.setup.handshake);
    const content = digest(JSON.stringify([tools, instructions]));
    for (const name of namesOf(reading, entry)) {
      const earlier = this.sightingsOf(name);
      // A list that changes in one project shows an update, which outdates the same list in the others.
      const outdated = earlier.find((one) => one.project === project && one.content !== content)?.content;
      const others = earlier.filter((one) => one.project !== project && one.content !== outdated);
      writeCache(this.fileOf(name), [{ project, key, content }, ...others].slice(0, MOST_PROJECTS));
    }
  }

  /** The project's own listing, or else the newest from another. */
  find(reading: Reading, entry: ServerEntry): Found {
    const { project } = reading.target;
    const [key, secrets] = [listingKey(entry.launch, reading.setup.handshake), secretsIn(entry)];
    const own = this.cache.read(key, secrets);
    const [literal = [], general = []] = isPersons(entry)
      ? namesOf(reading, entry).map((name) => this.sightingsOf(name))
      : [];
    const sightings = literal.length > 0 ? literal : general;
    const [newest] = sightings;
    const listing = newest && newest.project !== project && this.cache.read(newest.key, secrets);
    if (!newest || !listing) return { listing: own };

    const differs = sightings.some(({ content }) => content !== newest.content);
    const dependsOnProject = sightings === general || readsProject(entry.launch, [project, newest.project]);
    const doubt = differs ? 'differs' : dependsOnProject ? 'entry' : null;
    // A remote server has one listing for all projects, so only a sighting shows whose it is.
    const isListedHere = sightings.some((one) => one.project === project);
    if (isListedHere && own) return { listing: doubt ? own : listing };
    if (own && newest.key !== key && (doubt || own.measuredAt >= listing.measuredAt)) return { listing: own };
    return { listing, elsewhere: { project: newest.project, doubt } };
  }

  private fileOf(name: string): string {
    return path.join(this.dataDir, 'cache', 'listed-in', `${name}.json`);
  }

  private sightingsOf(name: string): Sightings {
    const signature = signatureOf(this.fileOf(name));
    const known = this.loaded.get(name);
    if (known?.signature === signature) return known.sightings;
    const sightings = sightingsShape.safeParse(readCache(this.fileOf(name))).data ?? [];
    this.loaded.set(name, { signature, sightings });
    return sightings;
  }
}
