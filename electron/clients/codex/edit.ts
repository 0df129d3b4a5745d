import type { ItemChange } from '../../../shared/changes/item.ts';
import type { NewToolsChange } from '../../../shared/changes/new-tools.ts';
import type { ToolChange } from '../../../shared/changes/tool.ts';
import { memoized } from '../../base/collections.ts';
import { valueAt } from '../../base/json.ts';
import type { CandidateEdit, EditContext, FileEdit, RuleChange } from '../kit/client.ts';
import { type Layer, setting } from '../kit/config/layers.ts';
import { isEditable, isOffForTeam } from '../kit/rules/candidates.ts';
import { entryIn, entryPath } from './config.ts';
import { definesServer } from './entry-check.ts';
import { ALLOWED, approvalPath, DENIED, decidingSwitch, listIn, verdictOf } from './rules.ts';

/** Names to put on a list (true) or take off it (false). */
type Listing = ReadonlyMap<string, boolean>;

type Names = ReadonlySet<string>;

/** What a change to one list comes to, for the names that ask for it. */
type ListEdits = (names: readonly string[]) => FileEdit[];

const sameNames = (a: Names, b: Names): boolean => a.size === b.size && [...a].every((name) => b.has(name));

export class CodexEditor {
  private readonly switchesOf = memoized((server: string) => this.switchEdits(server));

  constructor(
    private readonly layers: readonly Layer[],
    private readonly context: EditContext,
  ) {}

  readonly candidates = (change: RuleChange): CandidateEdit[] => {
    if (change.kind === 'server')
      return this.valueCandidates(
        change.name,
        entryPath(change.name, 'enabled'),
        change.enabled,
        true,
        isOffForTeam(change),
      );
    if (change.kind === 'new-tools') return this.newToolsCandidates(change);
    const { server, name } = change;
    if (change.kind === 'autonomy') {
      const mode = change.autonomy === 'runs' ? 'approve' : 'prompt';
      return server === null ? [] : this.valueCandidates(server, approvalPath(server, name), mode);
    }
    if (server !== null) return this.toolCandidates(server, change);
    const lever = decidingSwitch(this.layers, name);
    // A value other than Tare's, such as web_search = "live", is on too.
    if (change.enabled && !verdictOf(this.layers, change).offBy) return [{ edits: [] }];
    return lever
      ? this.valueCandidates(
          null,
          lever.path,
          lever.values[change.enabled ? 'on' : 'off'],
          lever.values.on,
          isOffForTeam(change),
        )
      : [];
  };

  /** For an item that is on unless this key is false. */
  flagCandidates(path: readonly string[], { enabled, scope }: ItemChange): CandidateEdit[] {
    return this.valueCandidates(null, path, enabled, true, !enabled && scope === 'project');
  }

  private upTo(layer: Layer): Layer[] {
    return this.layers.slice(0, this.layers.indexOf(layer) + 1);
  }

  /**
   * The files to edit, best first: that of the chosen scope, then that one and all above it. An override with no
   * server at or below it would stop Codex in every other project, so such a file is never among them.
   */
  private reaches(server: string | null): Layer[][] {
    const isSound = (layer: Layer): boolean =>
      server === null || this.upTo(layer).some((below) => definesServer(entryIn(below, server)));
    const own = this.layers.findLast(({ scope }) => scope === this.context.scope);
    if (!own) return [];
    const above = this.layers
      .slice(this.layers.indexOf(own) + 1)
      .filter((layer) => isEditable(layer) && isSound(layer));
    if (isSound(own)) return above.length > 0 ? [[own], [own, ...above]] : [[own]];
    return above.length > 0 ? [above] : [];
  }

  private candidateOf(edits: FileEdit[]): CandidateEdit {
    return { edits, touches: this.layers.filter(({ file }) => edits.some((edit) => edit.file === file)) };
  }

  private valueCandidates(
    server: string | null,
    path: readonly string[],
    value: unknown,
    byDefault?: unknown,
    forTeam = false,
  ): CandidateEdit[] {
    const heard = (layer: Layer): Layer[] => this.upTo(layer).filter(({ scope }) => !forTeam || scope === 'project');
    return this.reaches(server).map((reach) => {
      const holders = reach.filter((layer, index) =>
        index === 0 ? (setting(heard(layer), ...path) ?? byDefault) !== value : this.differs(layer, path, value),
      );
      return this.candidateOf(holders.map(({ file }) => ({ file, op: 'set', path, value, releaseFirst: true })));
    });
  }

  private differs(layer: Layer, path: readonly string[], value: unknown): boolean {
    return (valueAt(layer.value, ...path) ?? value) !== value;
  }

  /**
   * A list replaces the one below it, so a new list starts as a copy of that one. Tare writes a list of its own
   * whole, and removes it once it says no more than the one below. A person's list is changed only in `names`.
   */
  private listEdits(server: string, key: string, reach: Layer[], listing: Listing, forTeam = false): ListEdits {
    const path = entryPath(server, key);
    const steps: ListEdits[] = [];
    let below: Names | undefined = key === DENIED ? new Set() : undefined;
    for (const layer of this.layers) {
      const { file } = layer;
      const own = listIn([layer], server, key);
      const start: Names | undefined = own ?? below;
      if (!start || !(own ? reach.includes(layer) : reach[0] === layer)) {
        below = start;
        continue;
      }
      const wanted: Names = new Set([...start, ...listing.keys()].filter((name) => listing.get(name) !== false));
      if (own && !this.context.ownershipOf(file).value(path, valueAt(layer.value, ...path))) {
        steps.push((names) =>
          names
            .filter((name) => own.has(name) !== wanted.has(name))
            .map((value) => ({ file, op: own.has(value) ? 'drop' : 'add', path, value })),
        );
      } else if (!sameNames(wanted, start) || (forTeam && !own)) {
        const names = { absent: below && [...below] };
        const whole: FileEdit =
          below && sameNames(wanted, below) && !forTeam
            ? { file, op: 'delete', path, names }
            : { file, op: 'set', path, value: [...wanted], names };
        steps.push(() => [whole]);
      }
      below = wanted;
    }
    return (names) => steps.flatMap((step) => step(names));
  }

  /** For each reach. All of a draft's changes to one list come to the same value, whichever of them writes it. */
  private switchEdits(server: string): ListEdits[] {
    const switches = this.context.changes.filter((change) => change.kind === 'tool' && change.server === server);
    const denying: Listing = new Map(switches.map(({ name, enabled }) => [name, !enabled]));
    const allowing: Listing = new Map(switches.filter(({ enabled }) => enabled).map(({ name }) => [name, true]));
    return this.reaches(server).map((reach) => {
      const lists = [
        this.listEdits(server, DENIED, reach, denying, switches.some(isOffForTeam)),
        this.listEdits(server, ALLOWED, reach, allowing),
      ];
      return (names) => lists.flatMap((editsFor) => editsFor(names));
    });
  }

  private toolCandidates(server: string, { name }: ToolChange): CandidateEdit[] {
    return this.switchesOf(server).map((editsFor) => this.candidateOf(editsFor([name])));
  }

  private newToolsCandidates({ name: server, enabled }: NewToolsChange): CandidateEdit[] {
    const known = this.context.tools.filter((tool) => tool.server === server).map(({ name }) => name);
    const path = entryPath(server, ALLOWED);
    const allowed = listIn(this.layers, server, ALLOWED);
    if ((allowed === undefined) === enabled) return [{ edits: [] }];
    if (allowed === undefined) {
      const edits = ([first]: Layer[]): FileEdit[] =>
        first ? [{ file: first.file, op: 'set', path, value: known }] : [];
      return this.reaches(server).map((reach) => this.candidateOf(edits(reach)));
    }
    // No value cancels an allow list below it, so each one goes, and what it left out is denied by name.
    const holders = this.layers.filter((layer) => isEditable(layer) && listIn([layer], server, ALLOWED));
    const [lowest] = holders;
    if (!lowest) return [];
    const reach = this.layers.slice(this.layers.indexOf(lowest)).filter(isEditable);
    const leftOut = known.filter((name) => !allowed.has(name));
    const edits = [
      ...holders.map(({ file }): FileEdit => ({ file, op: 'delete', path })),
      ...this.listEdits(server, DENIED, reach, new Map(leftOut.map((name) => [name, true])))(leftOut),
    ];
    return [this.candidateOf(edits)];
  }
}
