// Writes the project's servers, and the profile that has to hold, into the project files of each of the team's clients.
import { type Change, serverOf } from '../../../shared/changes/change.ts';
import type { HistoryEntry, Refusal } from '../../../shared/changes/draft.ts';
import { serverIn } from '../../../shared/changes/kind.ts';
import { weighSaved } from '../../../shared/changes/selection.ts';
import { formatList } from '../../../shared/inventory/format.ts';
import { changesForProfile, type NamedProfile } from '../../../shared/profile.ts';
import type { SyncedClient, SyncReview, SyncWish } from '../../../shared/sync.ts';
import { TareError } from '../../base/errors.ts';
import { unknownName } from '../../base/nearest.ts';
import { CLIENT_IDS, CLIENTS } from '../../clients/index.ts';
import type { FileEdit, Site } from '../../clients/kit/client.ts';
import { chooseTarget } from '../../engine/read/choose-target.ts';
import type { ConnectOptions, Engine, Reading } from '../../engine/read/engine.ts';
import { askedAbout } from '../../engine/read/entry-trust.ts';
import type { Target } from '../../engine/read/target.ts';
import { heldProfile } from '../../engine/stores/profiles.ts';
import { OWN_SEED, readTeamFile, type TeamClient, type TeamFile } from '../../engine/stores/team-file.ts';
import { assertProjectStands, untilFresh } from '../../engine/write/record.ts';
import { Steps } from '../../engine/write/steps.ts';
import { keyOf } from '../../files/edits/edits.ts';
import { digest } from '../../files/own/own-files.ts';
import { writeObstacle } from '../../files/planned-file.ts';
import { type Figures, measure } from './measurement.ts';
import { copiesFor, projectServers, type Views } from './sync-servers.ts';
import { needingLists, wayToProfile } from './team.ts';

export interface Syncing extends SyncWish {
  project: string;
  /** Lists the servers first, those of the planned files too. One that waits for trust is passed over. */
  connect?: Pick<ConnectOptions, 'timeoutMs' | 'signal'>;
}

const TEAM_SCOPES = ['project'] as const;

const refusal = (message: string): Refusal => ({ changes: [], rule: null, offers: [], message });

function namingEdits(site: Site, { clients, profile }: SyncWish): FileEdit[] {
  const team = readTeamFile(site);
  const unknown = clients.find((id) => !CLIENT_IDS.includes(id));
  if (unknown !== undefined) throw unknownName('client', unknown, CLIENT_IDS);
  const place = { file: team.file, op: 'put', seed: OWN_SEED, reachesTeam: true } as const;
  const edits: FileEdit[] = [
    ...[...new Set(clients)]
      .filter((id) => !team.clients.some(({ client }) => client === id))
      .map((id) => ({ ...place, path: ['clients', id], value: {} })),
    ...(profile === undefined || profile === team.profile ? [] : [{ ...place, path: ['profile'], value: profile }]),
  ];
  const obstacle = edits.length > 0 && writeObstacle(team.file, site.files);
  if (obstacle) throw new TareError('refused', obstacle);
  return edits;
}

/** One run of planning. It writes nothing but caches. */
class Sync {
  readonly steps: Steps;
  readonly file: TeamFile;
  readonly profile: NamedProfile | undefined;
  readonly targets: Map<Target, TeamClient>;
  private readonly refusals: Refusal[] = [];
  private readonly unlisted = new Set<string>();

  constructor(
    private readonly engine: Engine,
    private readonly wish: Syncing,
  ) {
    const site = engine.siteOf(wish.project);
    this.steps = new Steps(engine, wish.project, engine.journal.read());
    this.steps.addEdits(namingEdits(site, wish));
    this.file = readTeamFile({ ...site, files: this.steps.files() });
    this.profile = heldProfile(this.file);
    this.targets = new Map(
      this.file.clients.flatMap((team) => (team.client ? [[this.targetOf(team.client, team), team]] : [])),
    );
    if (this.targets.size === 0)
      throw new TareError(
        'usage',
        `${this.file.file} names no client. Name your team's once, as in: tare sync --to claude-code opencode codex`,
      );
  }

  async review(): Promise<SyncReview> {
    const source = await this.source();
    const clients: SyncedClient[] = [];
    for (const [target, team] of this.targets) clients.push(await this.synced(target, team, source));
    const files = this.steps.reviewed();
    // A question of trust is the same for every client that gets the server.
    const refusals = [
      ...new Map(this.refusals.map((one) => [one.asks?.untrusted?.fingerprint ?? one.message, one])).values(),
    ];
    return {
      id: digest(keyOf([files.map(({ planned }) => [planned.realPath, planned.edits]), refusals.length])),
      source: source?.team.target.client.title ?? null,
      profile: this.profile?.name ?? null,
      clients,
      files: files.map(({ shown }) => shown),
      refusals,
      unlisted: [...this.unlisted],
    };
  }

  /** The files are for the team, whether or not this person has let that client trust the folder. */
  private targetOf(client: string, team?: TeamClient): Target {
    const target = chooseTarget(
      this.engine,
      { project: this.wish.project, flags: { client, startsNothing: !team } },
      team,
    );
    if (!target) throw unknownName('client', client, CLIENT_IDS);
    return { ...target, trusted: true, rowless: true };
  }

  private async viewsOf(target: Target): Promise<Views> {
    const team = await this.engine.read(target, { files: this.steps.files(), scopes: TEAM_SCOPES });
    return { own: await this.steps.load(target), team };
  }

  /** The first client, in Tare's own order, for which the project has servers. So `.mcp.json` comes first. */
  private async source(): Promise<Views | undefined> {
    for (const { id } of CLIENTS) {
      const target = [...this.targets.keys()].find(({ client }) => client.id === id) ?? this.targetOf(id);
      const team = await this.engine.read(target, { scopes: TEAM_SCOPES });
      if (projectServers({ team }).length === 0) continue;
      await this.connect(
        await this.engine.read(target),
        projectServers({ team }).map(({ name }) => name),
      );
      return this.viewsOf(target);
    }
    return undefined;
  }

  private async connect(reading: Reading, names: readonly string[], trustAll = false): Promise<void> {
    const { engine, wish } = this;
    const servers = reading.setup.servers
      .filter((entry) => names.includes(entry.name) && !engine.attemptFor(reading.setup, entry))
      .map(({ name }) => name);
    if (wish.connect) await engine.connect(reading, { ...wish.connect, servers, trustAll, unsaved: true });
  }

  /** Refuses until each of these servers is trusted. */
  private askAbout({ target, setup }: Reading, names: readonly string[], why: string): void {
    for (const entry of setup.servers.filter(({ name }) => names.includes(name))) {
      const asks = askedAbout(this.engine, target, entry);
      const message = `${entry.source.file} decides what ${entry.name} runs, ${why}.`;
      if (asks) this.refusals.push({ ...refusal(message), asks });
    }
  }

  private figuresOf(target: Target, { snapshot = [], seen }: TeamClient): Promise<Figures> {
    return measure(
      this.engine,
      { target, scopes: TEAM_SCOPES, committed: snapshot, seen },
      { files: this.steps.files() },
    );
  }

  /** Gives the review's notes. */
  private async step(target: Target, changes: Change[]): Promise<string[] | null> {
    if (changes.length === 0) return [];
    const { review, outlooks } = await this.steps.add(target, {
      changes,
      scope: 'project',
      consents: this.wish.consents,
    });
    const { title } = target.client;
    this.refusals.push(
      ...review.refusals.map((one) => (one.asks ? one : { ...one, message: `${title}: ${one.message}` })),
    );
    const gateways = ({ setup }: Reading): number => setup.servers.filter(({ gateway }) => gateway).length;
    // An entry for the gateway is written only once it has been tried, which is done one client at a time.
    if (outlooks.some(({ before, planned }) => gateways(planned) > gateways(before)))
      this.refusals.push(
        refusal(
          `${title} can switch single tools only through Tare's gateway. Set that up first: tare profile use ${this.profile?.name} --client ${target.client.id} --scope project`,
        ),
      );
    return review.refusals.length > 0 ? null : review.notes;
  }

  private async toProfile(
    target: Target,
    team: TeamClient,
    named: NamedProfile,
  ): Promise<{ switches: number; notes: string[] }> {
    const figures = await this.figuresOf(target, team);
    const { changes, missing, stopped } = wayToProfile(figures, named);
    const lacking = needingLists(figures, named);
    for (const name of lacking) this.unlisted.add(name);
    const causes = [
      missing.length > 0 &&
        `The profile ${named.name} has ${formatList(missing)} on, which the project's files do not define. Add that to the project, or save the profile again.`,
      lacking.length > 0 &&
        `The profile ${named.name} keeps off each tool of ${formatList(lacking)} that it does not name, so their tools have to be listed first.`,
    ].filter((cause) => cause !== false);
    this.refusals.push(...causes.map(refusal));
    if (stopped.length > 0)
      this.askAbout((await this.viewsOf(target)).team, stopped, 'and the profile would switch it on');
    const notes =
      causes.length > 0
        ? []
        : await this.step(
            target,
            changes.map((change) => ({ ...change, scope: 'project' })),
          );
    for (const name of changes.filter(({ kind }) => kind === 'new-tools').flatMap((change) => serverOf(change) ?? []))
      if (serverIn(figures.writable.inventory, name)?.measuredAt === null) this.unlisted.add(name);
    return {
      switches: changes.length,
      notes: [...(notes ?? []), ...changesForProfile(figures.inventory, named).skipped],
    };
  }

  private async synced(target: Target, team: TeamClient, source: Views | undefined): Promise<SyncedClient> {
    const { engine } = this;
    const first = await this.figuresOf(target, team);
    if (!first.inventory.scopes.some(({ scope }) => scope === 'project'))
      throw new TareError(
        'usage',
        `${target.client.title} reads no file of this project's, so there is nothing to sync. Leave it out of the team's clients.`,
      );
    const isSource = source?.team.target.client === target.client;
    const { copies, unsynced, notes } =
      source && !isSource
        ? await copiesFor(engine, source, await this.viewsOf(target), this.profile?.profile)
        : { copies: [], unsynced: [], notes: [] };
    const copied = await this.step(target, copies);
    if (!copied) for (const { name } of copies.filter(({ unlisted }) => unlisted)) this.unlisted.add(name);

    const { own, team: shared } = await this.viewsOf(target);
    // A copy that has passed is of an entry that this person trusts.
    const trusted = copied ? copies.map(({ name }) => name) : [];
    const names = projectServers({ team: shared })
      .filter(({ starts }) => starts)
      .map(({ name }) => name);
    for (const reading of [own, shared]) {
      await this.connect(reading, trusted, true);
      await this.connect(reading, names);
    }
    const held = copied && this.profile ? await this.toProfile(target, team, this.profile) : { switches: 0, notes: [] };
    const toList = [...this.unlisted].filter((name) => !trusted.includes(name));
    this.askAbout(own, toList, 'and Tare has to start it to list its tools');

    const last = await this.figuresOf(target, team);
    const unread = (
      await engine.read({ ...target, trusted: false }, { files: this.steps.files() })
    ).setup.problems.filter(({ message }) => !own.setup.problems.some((problem) => problem.message === message));
    return {
      id: target.client.id,
      title: last.inventory.client.title,
      added: copies.filter(({ updates }) => !updates).map(({ name }) => name),
      updated: copies.filter(({ updates }) => updates).map(({ name }) => name),
      unsynced,
      switches: held.switches,
      unverified: last.inventory.unverified,
      before: weighSaved(first.inventory).totals,
      after: weighSaved(last.inventory).totals,
      notes: [...new Set([...notes, ...(copied ?? []), ...held.notes, ...unread.map(({ message }) => message)])],
    };
  }
}

export const reviewSync = (engine: Engine, wish: Syncing): Promise<SyncReview> => new Sync(engine, wish).review();

/** Plans again on the files as they are now, and writes them if that is what `reviewId` showed. It starts no server. */
export function applySync(
  engine: Engine,
  wish: Syncing,
  reviewId?: string,
): Promise<{ review: SyncReview; accepted: boolean; entry: HistoryEntry | null }> {
  return engine.journal.exclusively(() =>
    untilFresh(async () => {
      assertProjectStands(wish.project);
      const sync = new Sync(engine, { ...wish, connect: undefined });
      const review = await sync.review();
      const [main] = sync.targets.keys();
      if (!main || review.refusals.length > 0 || (reviewId ?? review.id) !== review.id)
        return { review, accepted: false, entry: null };
      const what = review.profile === null ? '' : ` and the profile ${review.profile}`;
      const summary = `Synced the servers${what} to ${formatList(review.clients.map(({ title }) => title))}`;
      return { review, accepted: true, entry: await sync.steps.commit(main, summary) };
    }),
  );
}
