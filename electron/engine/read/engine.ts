import { setTimeout as sleep } from 'node:timers/promises';
import { once } from '../../../shared/base/once.ts';
import type { Problem } from '../../../shared/inventory/inventory.ts';
import type { Environment } from '../../base/environment.ts';
import type { Reader, ServerEntry, Setup, Site } from '../../clients/kit/client.ts';
import { siteIn } from '../../clients/kit/config/starting.ts';
import { ConfigFiles } from '../../files/config-files.ts';
import { Journal } from '../../files/journal.ts';
import type { Store } from '../../files/own/own-files.ts';
import { ListingCache, listingKey } from '../../mcp/cache.ts';
import type { Reach } from '../../mcp/network/reach.ts';
import { type Attempt, type Job, Pool } from '../../mcp/pool.ts';
import { secretsIn } from '../../mcp/protocol/launch-secrets.ts';
import type { Handshake, Launch, Listing } from '../../mcp/protocol/listing.ts';
import { SignIns } from '../../mcp/sign-in/sign-ins.ts';
import { fingerprintOf, Trust } from '../../mcp/trust.ts';
import { mendLauncher } from '../../slim/entry/launcher.ts';
import { AnthropicCounts } from '../stores/anthropic-counts.ts';
import { type Settings, settingsIn } from '../stores/settings.ts';
import type { ItemSnapshot, ServerSnapshot } from '../stores/team-file.ts';
import { Tokenizer } from '../stores/tokenizer.ts';
import { missesCalledTools } from './called-tools.ts';
import { listingFrom } from './committed-counts.ts';
import { throughEntry, withEntry } from './entry-health.ts';
import { noteItems, noteServers } from './first-seen.ts';
import { buildInventory, type Priced, type Sources } from './inventory.ts';
import { type Found, ListedElsewhere } from './listed-elsewhere.ts';
import { noticesOn, tornFile } from './notices.ts';
import { Updates } from './server-updates.ts';
import type { ServerFacts } from './server-view.ts';
import type { Target } from './target.ts';

const REREADS = 10;

/** One look at a client's files. */
export interface Reading {
  target: Target;
  site: Site;
  setup: Setup;
  /** The same client and version, with other files or variables. */
  readAt(site: Site): Setup;
  /** By id: the clients that a draft copies from. */
  otherReaders?: ReadonlyMap<string, Reader>;
  /** By server: counts from the project's snapshot, to take in place of a listing. */
  standIns?: ReadonlyMap<string, ServerSnapshot>;
  /** The same for items that only a session shows, where the history is left out. */
  seen?: readonly ItemSnapshot[];
}

export type PricedReading = Reading & Priced;

export interface ConnectOptions {
  /** By default, all that the client starts. */
  servers?: readonly string[];
  timeoutMs?: number;
  /** Start the project's own servers too, this once. */
  trustAll?: boolean;
  /** The entries are a draft's, so what they list is no update of the saved server. */
  unsaved?: boolean;
  /** For the window: resolve at each server's first list, and follow it a little longer. */
  listensOn?: boolean;
  /** Only see that their gateways' entries work. */
  provesOnly?: boolean;
  signal?: AbortSignal;
}

/** Reads, connects and prices, for the window and the command line alike. */
export class Engine {
  readonly journal: Journal;
  readonly settings: Store<Settings>;
  readonly trust: Trust;
  readonly updates: Updates;
  readonly signIns: SignIns;
  private readonly files = new ConfigFiles();
  private readonly cache: ListingCache;
  private readonly elsewhere: ListedElsewhere;
  private readonly pool: Pool;
  readonly tokenizer: Tokenizer;
  private readonly torn: Problem[] = [];
  /** The looks at every scope of the files as they are saved. */
  private readonly whole = new WeakSet<Site>();

  /** `onProgress` is called whenever a connection moves on. */
  constructor(
    readonly environment: Environment,
    onProgress: () => void = () => {},
  ) {
    const { dataDir } = environment;
    this.journal = new Journal(dataDir);
    this.settings = settingsIn(dataDir);
    this.updates = new Updates(dataDir);
    this.trust = new Trust(dataDir);
    this.cache = new ListingCache(dataDir);
    this.elsewhere = new ListedElsewhere(dataDir, this.cache);
    this.signIns = new SignIns(environment, onProgress);
    this.pool = new Pool(this.cache, onProgress, (launch, options) => this.signIns.list(launch, options));
    this.tokenizer = new Tokenizer(dataDir, new AnthropicCounts(environment));
  }

  siteOf(project: string): Site {
    return siteIn(this.environment, project, this.files.again());
  }

  /** Call it before reading, outside the journal's lock: it finishes or reverses a write that was cut short. */
  async settle(): Promise<void> {
    mendLauncher(this.environment);
    this.torn.push(...(await this.journal.settle()).map(tornFile));
  }

  /** `look` narrows the scopes, or gives planned files. That is for measuring, never for planning. */
  async read(target: Target, look: Partial<Pick<Site, 'scopes' | 'files' | 'invocation'>> = {}): Promise<Reading> {
    const reader = await target.client.reader();
    const readAt = (site: Site): Setup => reader(site, target.version);
    for (let rereads = 0; ; rereads += 1) {
      const site = { ...this.siteOf(target.project), session: target.session, trusted: target.trusted, ...look };
      const setup = readAt(site);
      // Some programs write a config in place, and half a file must not be taken for a broken or empty one.
      if (rereads < REREADS && site.files.caughtMidWrite()) {
        await sleep(100);
        continue;
      }
      if (!look.scopes && !look.files) {
        noteServers(this.environment.dataDir, target, setup.servers, Date.now());
        this.whole.add(site);
      }
      const problems = [...this.torn, ...setup.problems, ...noticesOn(site, setup)];
      return { target, site, readAt, setup: { ...setup, problems } };
    }
  }

  async price(reading: Reading): Promise<PricedReading> {
    const sources = this.sourcesOf(reading);
    const priced = await this.tokenizer.counting((vocabularies) => buildInventory(sources, vocabularies));
    // A check runs in hooks, and says nothing of use.
    if (this.whole.has(reading.site) && !reading.target.rowless)
      noteItems(this.environment.dataDir, reading.target, priced.inventory.items, Date.now());
    return { ...reading, ...priced };
  }

  /** Counts the texts of these servers and of the client, so that the next `price` finds them counted. */
  async countAhead(reading: Reading, servers: ServerEntry[]): Promise<void> {
    const sources = this.sourcesOf({ ...reading, setup: { ...reading.setup, servers } });
    await this.tokenizer.countingAhead((vocabularies) => buildInventory(sources, vocabularies));
  }

  /** A damaged file of trust stops only a project that has servers of its own. */
  private trustedFor({ servers }: Setup): ReadonlySet<string> {
    return servers.some(({ fromProject }) => fromProject !== null) ? this.trust.read() : new Set();
  }

  private sourcesOf(reading: Reading): Sources {
    const { target, setup, standIns } = reading;
    const trusted = this.trustedFor(setup);
    const factsOf = (entry: ServerEntry): ServerFacts => {
      const standIn = standIns?.get(entry.name);
      const attempt = this.attemptFor(setup, entry);
      // What a server lists depends on who is signed in.
      const found: Found =
        standIn || attempt?.outcome === 'needs-sign-in'
          ? { listing: standIn && listingFrom(standIn) }
          : this.elsewhere.find(reading, entry);
      return {
        ...found,
        standIn,
        previous: standIn ? undefined : this.updates.previous(reading, entry),
        attempt,
        signIn: this.signIns.stateOf(entry.launch),
        awaitedTrust: this.awaitedTrust(target, entry, trusted),
      };
    };
    const settings = target.rowless ? this.settings.readIfSound() : this.settings.read();
    return { ...reading, factsOf, movedRows: settings?.rows ?? {} };
  }

  async load(target: Target): Promise<PricedReading> {
    return this.price(await this.read(target));
  }

  /** Lists servers in parallel. One that waits for the user's trust is passed over. */
  async connect(reading: Reading, options: ConnectOptions = {}): Promise<void> {
    const { target, setup } = reading;
    const { servers, timeoutMs, trustAll = false } = options;
    const trusted = this.trustedFor(setup);
    const connecting = setup.servers
      .filter((entry) => (servers ? servers.includes(entry.name) : entry.starts))
      .filter((entry) => trustAll || !this.awaitedTrust(target, entry, trusted))
      .map(async (entry) => {
        const record = once((listing: Listing) => this.elsewhere.record(reading, entry, listing));
        const attempt = await this.list(entry.launch, secretsIn(entry), {
          handshake: setup.handshake,
          root: target.project,
          reach: entry.reach,
          timeoutMs,
          listensOn: options.listensOn,
          through: throughEntry(entry, setup.handshake),
          provesOnly: options.provesOnly,
          signal: options.signal,
          waits: (first) => missesCalledTools(this.environment, reading, entry.name, first),
          onSettled: (listing) => {
            record(listing);
            if (!options.unsaved) this.updates.record(reading, entry, listing);
          },
        });
        // Late tools may still be waited for, and another project's job may have made the listing.
        if (attempt?.outcome === 'listed') record(attempt.listing);
      });
    await Promise.all(connecting);
  }

  /** Starts one server, whoever defined it. Undefined if that was cancelled. */
  async list(
    launch: Launch,
    secrets: readonly string[],
    options: { handshake: Handshake; root: string; reach?: Reach; timeoutMs?: number } & Omit<
      Job,
      'key' | 'launch' | 'secrets'
    >,
  ): Promise<Attempt | undefined> {
    const { handshake, root, reach, timeoutMs, ...job } = options;
    const key = listingKey(launch, handshake);
    const earlier = this.pool.attempt(key);
    await this.pool.connect(
      { ...job, key, launch, secrets },
      { handshake, environment: this.environment, root, reach, timeoutMs },
    );
    const attempt = this.pool.attempt(key);
    return job.signal?.aborted || attempt === earlier ? undefined : attempt;
  }

  /** Ends every connection and sign-in. */
  cancelAll(): Promise<void> {
    this.signIns.cancel();
    return this.pool.cancel();
  }

  /** Stops what shows as connecting: all of a client's servers, or the named ones with their sign-ins. */
  cancel({ servers, handshake }: Setup, names?: readonly string[]): Promise<void> {
    const launches = servers.filter(({ name }) => names?.includes(name) ?? true).map(({ launch }) => launch);
    if (names) this.signIns.cancel(launches);
    return this.pool.cancel(launches.map((launch) => listingKey(launch, handshake)));
  }

  attemptOf({ handshake }: Setup, launch: Launch): Attempt | undefined {
    return this.pool.attempt(listingKey(launch, handshake));
  }

  /** The last listing through a slimmed server's entry. */
  attemptThrough({ handshake }: Setup, entry: ServerEntry): Attempt | undefined {
    const through = throughEntry(entry, handshake);
    return through && this.pool.attempt(through.key);
  }

  /** How it went for the client's way to this server, its gateway included. */
  attemptFor(setup: Setup, entry: ServerEntry): Attempt | undefined {
    const direct = this.attemptOf(setup, entry.launch);
    if (!entry.gateway) return direct;
    const signIn = this.signIns.stateOf(entry.launch);
    return withEntry(entry, [direct, this.attemptThrough(setup, entry)], signIn, this.environment);
  }

  forgetListing(key: string): void {
    this.pool.signedOut(key);
  }

  awaitedTrust({ project }: Target, entry: ServerEntry, trusted: ReadonlySet<string>): string | null {
    if (entry.fromProject === null) return null;
    const fingerprint = fingerprintOf(project, entry.launch, entry.gatewaySay);
    return trusted.has(fingerprint) ? null : fingerprint;
  }
}
