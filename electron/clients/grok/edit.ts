import type { AutonomyChange } from '../../../shared/changes/autonomy.ts';
import type { Switch } from '../../../shared/changes/change.ts';
import type { ServerChange } from '../../../shared/changes/server.ts';
import type { ToolChange } from '../../../shared/changes/tool.ts';
import type { Source, ToolRef } from '../../../shared/inventory/inventory.ts';
import { valueAt } from '../../base/json.ts';
import { sameJson } from '../../files/edits/edits.ts';
import type { CandidateEdit, EditContext, EntryPlace, FileEdit, RuleChange } from '../kit/client.ts';
import { isEditable } from '../kit/rules/candidates.ts';
import { featureOf, stateOf } from './builtins.ts';
import { type Config, SERVER_LIST, toolList } from './config.ts';
import { fileFor } from './entries.ts';
import { offListEdits } from './off-list.ts';
import { type Action, itemFor, type Permission, type Permissions } from './permissions.ts';
import { type Blocker, type GrokServer, STUB } from './servers.ts';
import { wireName } from './wire.ts';

/** The list in which a name is switched off. */
const listOf = (change: Switch): string[] => (change.kind === 'server' ? SERVER_LIST : toolList(change.server ?? ''));

/** Writes only to Grok's own files, also for a server that it takes from another client's. */
export class GrokEditor {
  constructor(
    private readonly config: Config,
    private readonly permissions: Permissions,
    private readonly servers: readonly GrokServer[],
    private readonly context: EditContext,
  ) {}

  readonly candidates = (change: RuleChange): CandidateEdit[] => {
    const sourceOf = ({ file }: FileEdit): Source => ({
      file,
      scope: file === this.config.locations.user ? 'user' : 'project',
    });
    return this.editsFor(change).map((candidate) => ({ ...candidate, touches: candidate.edits.map(sourceOf) }));
  };

  private editsFor(change: RuleChange): CandidateEdit[] {
    switch (change.kind) {
      case 'tool':
        return change.server === null ? this.builtinCandidates(change) : this.toolCandidates(change, change.server);
      case 'server':
        return this.serverCandidates(change);
      case 'autonomy':
        return this.autonomyCandidates(change);
      case 'new-tools':
        return [];
    }
  }

  private valueOf({ file, path }: EntryPlace): unknown {
    return valueAt(this.config.site.files.json(file).value, ...path);
  }

  private listEdits(change: Switch): FileEdit[] {
    const path = listOf(change);
    const moves = (): Switch[] => this.context.changes.filter((other) => sameJson(listOf(other), path));
    return offListEdits(this.config, this.context, path, change, moves);
  }

  private addRule(tool: ToolRef, action: Action, file: string): FileEdit[] {
    const item = itemFor(tool, action, this.config.site.files.json(file).value);
    return item ? [{ file, op: 'add', ...item }] : [];
  }

  private toolCandidates(change: ToolChange, server: string): CandidateEdit[] {
    const [file, path] = [this.config.locations.user, toolList(server)];
    const edits = this.listEdits(change);
    const byPerson = edits.some(({ op }) => op === 'drop') && !this.context.ownershipOf(file).item(path, change.name);
    const wouldRun = this.permissions.autonomy(change) === 'runs' && this.permissions.mode.name !== 'always-approve';
    return [{ edits: [...edits, ...(byPerson && wouldRun ? this.addRule(change, 'ask', file) : [])] }];
  }

  private builtinCandidates({ name, enabled }: ToolChange): CandidateEdit[] {
    const feature = featureOf(name);
    if (!feature || stateOf(this.config, feature).enabled === enabled) return [{ edits: [] }];
    const place = { file: this.config.locations.user, path: feature.path };
    return [{ edits: [{ ...place, op: 'set', value: feature.on === enabled, releaseFirst: true }] }];
  }

  private unblock(change: ServerChange, { kind, file, scope }: Blocker): FileEdit[] {
    if (kind === 'other') return [];
    if (kind === 'list') return this.listEdits(change);
    const entry = ['mcp_servers', change.name];
    const place = {
      file: scope === 'project' ? file : this.config.locations.user,
      path: kind === 'stub' ? entry : [...entry, 'enabled'],
    };
    if (kind !== 'stub') return [{ ...place, op: 'set', value: true, releaseFirst: true }];
    const isOwn = this.context.ownershipOf(place.file).value(place.path, this.valueOf(place));
    return [{ ...place, op: isOwn ? 'release' : 'delete' }];
  }

  private serverCandidates(change: ServerChange): CandidateEdit[] {
    const server = this.servers.find(({ name }) => name === change.name);
    if (!server) return [];
    if (change.enabled) return [{ edits: server.blockers.flatMap((blocker) => this.unblock(change, blocker)) }];
    const { scope } = this.context;
    if (server.blockers.some((blocker) => blocker.kind !== 'other' && blocker.scope === scope)) return [{ edits: [] }];

    const entry = ['mcp_servers', server.name];
    if (server.native && server.source.scope === scope) {
      const place = { file: server.source.file, path: [...entry, 'enabled'] };
      return [{ edits: [{ ...place, op: 'set', value: false, releaseFirst: true }] }];
    }
    if (scope === 'user') return [{ edits: this.listEdits(change) }];
    const note = `Grok needs a command in a project's entry, so the one that stops ${server.name} has an empty one.`;
    return [{ edits: [{ file: fileFor(this.config, scope), path: entry, op: 'set', value: STUB }], note }];
  }

  /** An ask beats an allow, so running takes the tool's own asks out of the way. */
  private autonomyCandidates(change: AutonomyChange): CandidateEdit[] {
    const { scope, ownershipOf } = this.context;
    const [opposite, wanted] = change.autonomy === 'runs' ? (['ask', 'allow'] as const) : (['allow', 'ask'] as const);
    const namesIt = ({ kind, pattern }: Permission): boolean =>
      change.server === null ? kind !== '*' : pattern === wireName(change);
    const dropped = this.permissions.matching(change, opposite).flatMap((rule): FileEdit[] => {
      const { file, item } = rule;
      if (!item || !isEditable(rule) || !namesIt(rule)) return [];
      const goes = opposite === 'ask' || (rule.scope === scope && ownershipOf(file).item(item.path, item.value));
      return goes ? [{ file, op: 'drop', ...item }] : [];
    });
    return [dropped, [...dropped, ...this.addRule(change, wanted, fileFor(this.config, scope))]].map((edits) => ({
      edits,
    }));
  }
}
