// A draft outlives the files that it was made on, and the window.
import fs from 'node:fs';
import { type Change, kindOf, labelOf, serverOf } from '../../../shared/changes/change.ts';
import type { DraftPlace, KeptDraft, Refusal } from '../../../shared/changes/draft.ts';
import { NEW_PROJECTS } from '../../../shared/changes/kind.ts';
import { formatList, formatPlace } from '../../../shared/inventory/format.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { groupedBy } from '../../base/collections.ts';
import { maskOf } from '../../base/secrets.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import { maskChange } from '../../engine/read/masked-spec.ts';
import { DraftStore, lacksSecret } from '../../engine/stores/drafts.ts';
import { goneProject } from '../../engine/write/record.ts';
import { keyOf } from '../../files/edits/edits.ts';

const refusalOf = (changes: Change[], message: string): Refusal => ({
  changes: changes.map((change) => maskChange(change, maskOf([]))),
  message,
  rule: null,
  offers: [],
});

const subjectsOf = (changes: readonly Change[]): string =>
  formatList([...new Set(changes.map((change) => labelOf(change).subject))]);

export class Drafts {
  /** The file in which each server was last seen. One that is saved empty has no fault that would name it. */
  private readonly sources = new Map<string, string>();
  private writes: Promise<unknown> = Promise.resolve();

  constructor(private readonly engine: () => Engine) {}

  see({ client, project, servers }: Inventory): void {
    for (const { name, source } of servers) this.sources.set(keyOf([client.id, project, name]), source.file);
  }

  read(place: DraftPlace): Promise<KeptDraft> {
    return this.inTurn((store) => store.read(place));
  }

  keep(place: DraftPlace, draft: KeptDraft): Promise<number> {
    return this.inTurn((store) => store.keep(place, draft));
  }

  /** The change is written by now, and the window's own next word mends what this misses. */
  async forget(place: DraftPlace, applied: readonly Change[]): Promise<void> {
    await this.inTurn((store) => store.forget(place, applied)).catch(() => {});
  }

  /** Resolves once all that was handed in is on the disk. */
  settled(): Promise<unknown> {
    return this.writes;
  }

  /** Sets aside the changes whose subject or project is missing just now, and those that lost a secret in a quit. */
  sorted(changes: readonly Change[], priced: PricedReading): { ready: Change[]; waiting: Refusal[] } {
    const arriving = new Set(changes.flatMap((change) => (change.kind === 'entry' ? [change.name] : [])));
    const isAbsent = (change: Change): boolean =>
      change.project === undefined &&
      !arriving.has(serverOf(change) ?? '') &&
      kindOf(change).isSatisfied(change, priced.inventory, () => true) === undefined;
    const [absent, lacking] = [
      changes.filter(isAbsent),
      changes.filter(({ kind }) => kind === 'entry').filter(lacksSecret),
    ];
    const homeless = changes.filter(({ project }) => project && project !== NEW_PROJECTS && !fs.existsSync(project));
    const waiting = [
      ...[...groupedBy(homeless, ({ project }) => project ?? '')].map(([project, alike]) =>
        refusalOf(alike, goneProject(project)),
      ),
      ...[...groupedBy(absent, (change) => this.whyAbsent(change, priced))].map(([cause, alike]) =>
        refusalOf(
          alike,
          `The ${alike.length === 1 ? 'change' : 'changes'} to ${subjectsOf(alike)} will wait. ${cause}`,
        ),
      ),
      ...lacking.map((change) =>
        refusalOf([change], `Tare keeps no secret of a draft once it quits. Edit ${change.name}, and type it again.`),
      ),
    ];
    const held = new Set([...homeless, ...absent, ...lacking]);
    return { ready: changes.filter((change) => !held.has(change)), waiting };
  }

  private whyAbsent(change: Change, { inventory, site }: PricedReading): string {
    const { client, project, servers, problems } = inventory;
    const name = serverOf(change);
    const server = servers.find((own) => own.name === name);
    const file = server?.source.file ?? this.sources.get(keyOf([client.id, project, name]));
    const faults = problems.filter((problem) => problem.kind !== 'notice' && (file ?? problem.file) === problem.file);
    if (faults.length > 0) return faults.map((fault) => `${formatPlace(fault)}: ${fault.message}`).join(' ');
    if (!name) return `${client.title} ${client.version} has no such thing, as it is set up now.`;
    if (server) return `The server ${name}, as ${server.source.file} has it now, has not listed that.`;
    const empty = site.files.parsedFiles().filter(({ text }) => text?.trim() === '');
    const files = file ? [file] : empty.map(({ path }) => path);
    return `The server ${name} ${files.length > 0 ? `can no longer be read from ${formatList(files)}` : 'is no longer configured'}.`;
  }

  /** In the order of asking, and in the home that was open then. */
  private inTurn<Result>(work: (store: DraftStore) => Result | Promise<Result>): Promise<Result> {
    const store = new DraftStore(this.engine().environment.dataDir);
    const result = this.writes.then(() => work(store));
    this.writes = result.catch(() => {});
    return result;
  }
}
