import type { Comparison } from '../../../shared/comparison.ts';
import { toolId } from '../../../shared/inventory/inventory.ts';
import type { Argument, EngineOperations, Reply, ToolDetail, View } from '../../../shared/ipc.ts';
import type { SlimPreview } from '../../../shared/slim.ts';
import type { Verification } from '../../../shared/verification.ts';
import { assertCounter } from '../../base/counters/counter.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import type { TargetFlags } from '../../engine/read/choices.ts';
import { Engine, type PricedReading } from '../../engine/read/engine.ts';
import { projectFolder } from '../../engine/read/target.ts';
import { toolUseIn } from '../../engine/read/tool-use.ts';
import { UsageWatch } from '../../engine/read/usage-watch.ts';
import type { Settings } from '../../engine/stores/settings.ts';
import { demoEnvironment } from '../../features/demo/demo.ts';
import { keepInFile, signIn, signOut, signOutOther } from '../../features/sign-in/actions.ts';
import { signatureOf } from '../../files/config-files.ts';
import { type AdviceOperations, adviceOperations } from './advice-operations.ts';
import { type BudgetOperations, budgetOperations } from './budget-operations.ts';
import type { OpenTeamBudget } from './budget-view.ts';
import { changeOfPicks, choicesAt, NO_PICKS, type PickChange, withPicks } from './choices.ts';
import { type DraftOperations, draftOperations } from './draft-operations.ts';
import { Drafts } from './drafts.ts';
import { Jobs } from './jobs.ts';
import { type ProjectOperations, projectOperations } from './project-operations.ts';
import type { SessionParts } from './session-parts.ts';
import { type SyncOperations, syncOperations } from './sync-operations.ts';
import { readView, type Watched } from './view.ts';

/** Asking for a few dozen signatures is cheap, and unlike a watcher it sees files that do not exist yet. */
const POLL_MS = 300;
const NANOSECONDS_A_STEP = 1000n;
const RECENT_PROJECTS = 8;

type LentOperations = DraftOperations & BudgetOperations & AdviceOperations & ProjectOperations & SyncOperations;

/** The engine as the window uses it: it holds the choices, and sends a new view whenever anything changes. */
class Session implements Omit<EngineOperations, keyof LentOperations> {
  private readonly real: Environment;
  private readonly timer: NodeJS.Timeout;
  private engine: Engine;
  private priced: PricedReading | null = null;
  private team: OpenTeamBudget | null = null;
  private watched: Watched | null = null;
  private queue: Promise<unknown> = Promise.resolve();
  /** Null while the next is being built. */
  private view: View | null = null;
  private waiting: Promise<View> | null = null;
  /** It stays open, whichever client is named in a terminal meanwhile. */
  private openClient: string | undefined;
  /** What was open when the demo was entered. */
  private beforeDemo: TargetFlags;
  private early = false;
  private launched = false;
  private readonly jobs = new Jobs();
  private readonly drafts = new Drafts(() => this.engine);
  private readonly usage = new UsageWatch(() => this.view && this.show(this.view));

  constructor(
    environment: Environment,
    private choices: TargetFlags,
    private readonly onView: (view: View) => void,
  ) {
    this.real = environment;
    this.beforeDemo = { project: choices.project };
    this.engine = this.newEngine();
    this.timer = setInterval(() => this.followOutsideEdits(), POLL_MS).unref();
  }

  lentOperations(): LentOperations {
    const parts: SessionParts = {
      engine: () => this.engine,
      current: () => this.current(),
      teamBudget: () => this.team,
      refresh: () => this.refresh(),
      jobs: this.jobs,
    };
    return {
      ...draftOperations(parts, this.drafts),
      ...budgetOperations(parts),
      ...adviceOperations(parts, this.usage),
      ...projectOperations(parts),
      ...syncOperations(parts),
    };
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    this.jobs.cancelAll();
    await this.drafts.settled();
    await this.engine.cancelAll();
  }

  /** Sends a view for the page to open with. Reading the history and connecting wait for `getView`. */
  async sendEarlyView(): Promise<void> {
    this.early = true;
    await this.refresh();
  }

  async getView(): Promise<View> {
    this.early = false;
    const view = await this.refresh();
    if (this.launched || !view.inventory) return view;
    this.launched = true;
    // A folder that cannot be written is no reason to hide the figures. The first real write names it.
    await this.remember(view, NO_PICKS, this.choices.client).catch(() => {});
    if (view.connectAtLaunch) void this.connect({}).catch(() => {});
    return view;
  }

  async choose({ project, client, demo, once, ...picks }: Argument<'choose'>): Promise<View> {
    if (picks.counter) assertCounter(picks.counter);
    const folder = project === undefined ? undefined : projectFolder(this.real, project);
    if (!this.choices.demo)
      this.beforeDemo = { ...this.choices, project: this.priced?.target.project ?? this.choices.project };
    const moved = choicesAt({ project: folder, client, demo }, this.choices, this.openClient, this.beforeDemo);
    const changesHome = moved.demo !== (this.choices.demo ?? false);
    if (changesHome) await this.engine.cancelAll();
    const change = changeOfPicks(picks);
    this.choices = withPicks(moved, change);
    if (changesHome) this.engine = this.newEngine();
    await this.remember(await this.refresh(), once ? NO_PICKS : change, client);
    return this.refresh();
  }

  async connect({ servers }: Argument<'connect'>): Promise<View> {
    await this.engine.connect(await this.current(), { servers, listensOn: true });
    return this.refresh();
  }

  async cancelConnect({ servers }: Argument<'cancelConnect'>): Promise<View> {
    if (this.priced) await this.engine.cancel(this.priced.setup, servers);
    return this.refresh();
  }

  cancelJob({ job }: Argument<'cancelJob'>): Promise<View> {
    this.jobs.cancel(job);
    return this.refresh();
  }

  async trust({ fingerprints }: Argument<'trust'>): Promise<View> {
    await this.engine.trust.grant(fingerprints);
    return this.refresh();
  }

  async signIn({ name }: Argument<'signIn'>): Promise<View> {
    await signIn(this.engine, await this.current(), name);
    return this.refresh();
  }

  async signOut({ name }: Argument<'signOut'>): Promise<{ revoked: boolean } | null> {
    return signOut(this.engine, await this.current(), name).finally(() => this.refresh());
  }

  async signOutOther({ id }: Argument<'signOutOther'>): Promise<{ revoked: boolean } | null> {
    return signOutOther(this.engine, await this.current(), id).finally(() => this.refresh());
  }

  async keepTokensInFile({ name }: Argument<'keepTokensInFile'>): Promise<View> {
    await keepInFile(this.engine, await this.current(), name);
    return this.refresh();
  }

  setConnectAtLaunch({ enabled }: Argument<'setConnectAtLaunch'>): Promise<View> {
    return this.change((settings) => ({ ...settings, connectAtLaunch: enabled }));
  }

  moveTool({ row, ...tool }: Argument<'moveTool'>): Promise<View> {
    return this.change((settings) => {
      const { [toolId(tool)]: _earlier, ...rows } = settings.rows;
      return { ...settings, rows: row === null ? rows : { ...rows, [toolId(tool)]: row } };
    });
  }

  async describeTool(tool: Argument<'describeTool'>): Promise<ToolDetail> {
    const { describeTool } = await import('./tool-detail.ts');
    return describeTool(this.engine, this.priced ?? (await this.current()), tool);
  }

  async describeItem({ id }: Argument<'describeItem'>): Promise<Reply<'describeItem'>> {
    const { describeItem } = await import('./item-detail.ts');
    return describeItem(this.engine, await this.current(), id);
  }

  async describeServer({ name, fields }: Argument<'describeServer'>): Promise<Reply<'describeServer'>> {
    const { entryForForm } = await import('../../engine/changes/drafted-spec.ts');
    return entryForForm(name, await this.engine.load((await this.current()).target), fields);
  }

  async previewSlim({ draft, server, ...edits }: Argument<'previewSlim'>): Promise<SlimPreview> {
    const { previewSlim } = await import('../../features/slim/preview.ts');
    return previewSlim(this.engine, await this.current(), server, edits, draft);
  }

  async compareClients(): Promise<Comparison[]> {
    const { compareClients } = await import('../../features/compare/compare.ts');
    return compareClients(this.engine, await this.current());
  }

  async verify(): Promise<Verification> {
    const signal = this.jobs.start('verify');
    const { verify } = await import('../../features/verify/verify.ts');
    return verify(this.engine, await this.current(), { signal }).finally(() => this.refresh());
  }

  async exportReport({ format }: Argument<'exportReport'>): Promise<string> {
    const { exportReport } = await import('../../features/report/export.ts');
    return exportReport((await this.current()).inventory, format, Date.now());
  }

  private newEngine(): Engine {
    return new Engine(this.choices.demo ? demoEnvironment(this.real) : this.real, () => void this.refresh());
  }

  private async current(): Promise<PricedReading> {
    await this.queue;
    const view = this.priced ? null : await this.refresh();
    if (!this.priced) throw new TareError('usage', view?.error ?? 'No client is open. Choose one first.');
    return this.priced;
  }

  private async change(update: (settings: Settings) => Settings): Promise<View> {
    await this.engine.settings.update(update);
    return this.refresh();
  }

  /** Of clients, only one that a person has `named`. */
  private async remember({ project, inventory }: View, change: PickChange, named?: string): Promise<void> {
    const client = inventory?.client.id;
    await this.engine.settings.update((settings) => ({
      ...settings,
      recentProjects: [...new Set([project, ...settings.recentProjects])].slice(0, RECENT_PROJECTS),
      ...(client && {
        lastClient: named === client ? client : settings.lastClient,
        picks: { ...settings.picks, [client]: withPicks(settings.picks[client] ?? {}, change) },
      }),
    }));
  }

  private followOutsideEdits(): void {
    if (!this.watched) return;
    if (this.priced && !this.early) this.usage.reportFor(this.engine.environment, this.priced.target);
    const { files, journal, damaged } = this.watched;
    const mayBeMended = damaged && signatureOf(damaged.file) !== damaged.signature;
    if (
      mayBeMended ||
      files.some((look) => look.changedSinceRead()) ||
      signatureOf(this.engine.journal.file) !== journal
    )
      void this.refresh();
  }

  /** Views are built one at a time, and calls that come while one waits share it. */
  private refresh(): Promise<View> {
    if (this.waiting) return this.waiting;
    this.waiting = this.queue.then(() => {
      this.waiting = null;
      return this.buildView();
    });
    this.queue = this.waiting;
    return this.waiting;
  }

  /** Sends a view with what is known of the history by now, for which nothing has to be priced again. */
  private show(read: View): View {
    const { priced, early, usage, engine } = this;
    const calls = priced && !early ? usage.reportFor(engine.environment, priced.target) : null;
    const serial = Number(process.hrtime.bigint() / NANOSECONDS_A_STEP);
    this.view = { ...read, serial, usage: priced && calls && toolUseIn(calls, priced) };
    this.onView(this.view);
    return this.view;
  }

  private async buildView(): Promise<View> {
    this.watched = null;
    this.view = null;
    const { view, priced, team, watched } = await readView(this.engine, this.choices, this.openClient);
    this.openClient = priced?.target.client.id ?? this.openClient;
    this.priced = priced;
    this.team = team;
    if (priced) this.drafts.see(priced.inventory);
    this.watched = watched;
    return this.show(view);
  }
}

export function createSession(
  environment: Environment,
  choices: TargetFlags,
  onView: (view: View) => void,
): EngineOperations & Pick<Session, 'close' | 'sendEarlyView'> {
  const session = new Session(environment, choices, onView);
  return Object.assign(session, session.lentOperations());
}
