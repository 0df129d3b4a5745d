// One write for several clients. Each step is planned and gated on the files as the steps before it leave them.
import type { Draft, HistoryEntry } from '../../../shared/changes/draft.ts';
import { maskOf } from '../../base/secrets.ts';
import type { FileEdit } from '../../clients/kit/client.ts';
import type { ConfigFiles } from '../../files/config-files.ts';
import { isJsonEdit, keyOf } from '../../files/edits/edits.ts';
import type { JournalState, Topic } from '../../files/journal.ts';
import type { PlannedFile } from '../../files/planned-file.ts';
import { secretsIn } from '../../mcp/protocol/launch-secrets.ts';
import { topicOf } from '../gate/topics.ts';
import { planFiles } from '../plan/plan-files.ts';
import type { Engine, PricedReading } from '../read/engine.ts';
import type { Target } from '../read/target.ts';
import { historyEntryOf } from './history.ts';
import { commitEntry } from './record.ts';
import { type Reviewed, type ReviewedFile, reviewDraft, reviewFile } from './review.ts';

/** Two edits of one file as one, from the disk to the later. */
const joined = (earlier: PlannedFile, later: PlannedFile): PlannedFile => ({
  ...later,
  before: earlier.before,
  ownershipBefore: earlier.ownershipBefore,
  edits: [...earlier.edits, ...later.edits],
  inverse: [...later.inverse, ...earlier.inverse],
});

export class Steps {
  private readonly planned = new Map<string, PlannedFile>();
  private readonly topics: Topic[] = [];
  private readonly secrets: string[] = [];
  private readonly targets = new Set<Target>();

  constructor(
    private readonly engine: Engine,
    private readonly project: string,
    private readonly state: JournalState,
  ) {}

  /** The disk, as the steps so far leave it. */
  files(): ConfigFiles {
    return this.engine.siteOf(this.project).files.settledWith([...this.planned.values()]);
  }

  async load(target: Target): Promise<PricedReading> {
    return this.engine.price(await this.engine.read(target, { files: this.files() }));
  }

  /** A draft that is refused adds nothing. */
  async add(target: Target, draft: Draft): Promise<Reviewed> {
    const before = await this.load(target);
    const reviewed = await reviewDraft(this.engine, before, draft, { ...this.state, marks: this.ownership() });
    if (reviewed.review.refusals.length > 0) return reviewed;
    this.take(reviewed.files.map(({ planned }) => planned));
    this.topics.push(...reviewed.changes.map((change) => topicOf(change, target, reviewed.review.scope)));
    this.secrets.push(...[before, reviewed.planned].flatMap(({ setup }) => setup.servers).flatMap(secretsIn));
    if (reviewed.files.length > 0) this.targets.add(target);
    return reviewed;
  }

  /** For a file of Tare's own, which no client reads. */
  addEdits(edits: readonly FileEdit[]): void {
    const site = { ...this.engine.siteOf(this.project), files: this.files() };
    this.take(planFiles({ site }, [], edits, this.ownership()));
    this.topics.push(
      ...edits.map((edit) => ({ setting: keyOf([edit.file, isJsonEdit(edit) && edit.path]), project: null })),
    );
  }

  reviewed(): ReviewedFile[] {
    const mask = maskOf(this.secrets);
    return [...this.planned.values()]
      .filter(({ text, before }) => text !== before.text)
      .map((file) => reviewFile(file, mask));
  }

  /** Call it within the journal's `exclusively`. Null where there is nothing to write. */
  async commit(main: Target, summary: string): Promise<HistoryEntry | null> {
    const files = this.reviewed();
    if (files.length === 0) return null;
    const clients = [...this.targets]
      .filter((target) => target !== main)
      .map(({ client, version }) => ({ client: client.id, version }));
    const about = { version: main.version, projects: [], topics: this.topics, clients };
    return historyEntryOf(
      await commitEntry(this.engine, this.state, files, {
        client: main.client.id,
        project: this.project,
        summary,
        about,
      }),
    );
  }

  private ownership(): JournalState['marks'] {
    const planned = [...this.planned].map(([realPath, { ownership }]) => [realPath, ownership]);
    return { ...this.state.marks, ...Object.fromEntries(planned) };
  }

  private take(files: readonly PlannedFile[]): void {
    for (const file of files) {
      const earlier = this.planned.get(file.realPath);
      this.planned.set(file.realPath, earlier ? joined(earlier, file) : file);
    }
  }
}
