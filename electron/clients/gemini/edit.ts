import type { AutonomyChange } from '../../../shared/changes/autonomy.ts';
import type { Consent } from '../../../shared/changes/draft.ts';
import type { NewToolsChange } from '../../../shared/changes/new-tools.ts';
import type { ServerChange } from '../../../shared/changes/server.ts';
import type { ToolChange } from '../../../shared/changes/tool.ts';
import { formatList } from '../../../shared/inventory/format.ts';
import type { Source, ToolRef } from '../../../shared/inventory/inventory.ts';
import { groupedBy, lazy, memoized } from '../../base/collections.ts';
import { valueAt } from '../../base/json.ts';
import type { CandidateEdit, EditContext, FileEdit, RuleChange } from '../kit/client.ts';
import { anyToolOf } from '../kit/rules/candidates.ts';
import { OTHER_NAMES } from './builtins.ts';
import { type Config, type Item, settingsFile, winnerAt } from './config.ts';
import { ALLOWED, ASKED, applies, EXCLUDE } from './policies.ts';
import type { Rules } from './rules.ts';
import { EXCLUDED, enablementPath } from './server-switches.ts';
import type { GeminiServer } from './servers.ts';
import { shortName, wireName } from './wire.ts';

const DEPRECATED = 'Gemini CLI honours tools.exclude, but warns at start-up that the key will go in version 1.0.';

const drop = ({ file, path, written }: Item): FileEdit => ({ file, op: 'drop', path, value: written });

const namesOneTool = ({ name }: Item): boolean => name.startsWith('mcp_') && !name.endsWith('*');

/** Excluding the built-in `read_file` by that name would take every server's `read_file` along. */
const namesToExclude = (tool: ToolRef): readonly string[] =>
  (tool.server === null && OTHER_NAMES.get(tool.name)) || [wireName(tool)];

const inEntry = ({ name, source }: GeminiServer, key: string): { file: string; path: string[] } => ({
  file: source.file,
  path: ['mcpServers', name, key],
});

/** An entry is never written to another file: one there would replace the real one whole, or be a copy of its secrets. */
export class GeminiEditor {
  private readonly servers: ReadonlyMap<string | null, GeminiServer>;
  private readonly file: string;
  private readonly byWireName = lazy(() => groupedBy(this.context.tools, wireName));
  private readonly winnerAt = memoized((path: string[]) => winnerAt(this.config, path));
  /** Every tool under one wide item shares these. */
  private readonly splitOf = memoized((item: Item) =>
    this.keptOffBy(item).map(
      (value): FileEdit => ({ file: item.file, op: 'add', path: item.path, value, inherited: true }),
    ),
  );

  constructor(
    private readonly config: Config,
    private readonly rules: Rules,
    servers: readonly GeminiServer[],
    private readonly context: EditContext,
  ) {
    this.servers = new Map(servers.map((server) => [server.name, server]));
    this.file = settingsFile(config, context.scope);
  }

  readonly candidates = (change: RuleChange): CandidateEdit[] => {
    switch (change.kind) {
      case 'server':
        return change.enabled ? this.serverOn(change) : this.serverOff(change);
      case 'tool':
        return change.enabled ? this.toolOn(change) : this.toolOff(change);
      case 'autonomy':
        return this.autonomy(change);
      case 'new-tools':
        return this.newTools(change);
    }
  };

  /** Whether a rule holds wherever one written in the chosen scope would. */
  private reachesAsFar({ scope }: Source): boolean {
    return scope === this.context.scope || scope === 'managed';
  }

  private isOwn({ file, path, written }: Item): boolean {
    return this.context.ownershipOf(file).item(path, written) !== undefined;
  }

  private serverOff({ name }: ServerChange): CandidateEdit[] {
    const { excluded = [], disabled = null, others = [] } = this.servers.get(name)?.blockers ?? {};
    if ([...excluded, ...others, ...(disabled ? [disabled] : [])].some((rule) => this.reachesAsFar(rule))) {
      return [{ edits: [] }];
    }
    const [file, path] = [this.config.locations.enablement, enablementPath(name)];
    const switchedOn = this.context
      .ownershipOf(file)
      .value(path, valueAt(this.config.site.files.json(file).value, ...path));
    if (switchedOn && this.context.scope === 'user') return [{ edits: [{ file, op: 'release', path }] }];
    return [{ edits: [{ file: this.file, op: 'add', path: EXCLUDED, value: name }] }];
  }

  /** A server is never added to `mcp.allowed`, since all its tools would then run unasked. */
  private serverOn({ name }: ServerChange): CandidateEdit[] {
    const { excluded = [], disabled = null } = this.servers.get(name)?.blockers ?? {};
    if (!disabled) return [{ edits: excluded.map(drop), touches: excluded }];
    const enable: FileEdit = { file: disabled.file, op: 'set', path: enablementPath(name), value: true };
    return [{ edits: [...excluded.map(drop), enable], touches: [...excluded, disabled] }];
  }

  private toolOff(tool: ToolChange): CandidateEdit[] {
    const { items, lists, policy } = this.rules.obstacles(tool);
    if ([...items, ...lists, ...(policy ? [policy] : [])].some((rule) => this.reachesAsFar(rule)))
      return [{ edits: [] }];
    const exclude: CandidateEdit = {
      edits: namesToExclude(tool).map((value) => ({ file: this.file, op: 'add', path: EXCLUDE, value })),
      note: DEPRECATED,
    };
    const server = this.servers.get(tool.server);
    // Taken out in its entry, a tool would make room for another that is sent under the same name.
    const shared = this.byWireName()
      .get(wireName(tool))
      ?.some((other) => other.server !== tool.server || other.name !== tool.name);
    if (server?.source.scope !== this.context.scope || shared) return [exclude];
    const included = server.includeTools
      .flatMap((list) => list.including(tool.name))
      .filter((item) => this.isOwn(item));
    const hide: FileEdit = { ...inEntry(server, 'excludeTools'), op: 'add', value: tool.name };
    return [{ edits: included.length > 0 ? included.map(drop) : [hide] }, exclude];
  }

  private toolOn(tool: ToolChange): CandidateEdit[] {
    const { items, lists } = this.rules.obstacles(tool);
    // Tare cannot know whether a tool that a person switched off used to ask.
    const byPerson = lists.length > 0 || !items.every((item) => this.isOwn(item));
    const asking = byPerson && this.rules.verdict(tool).autonomy === 'runs' ? [this.listFor(ASKED)] : [];
    const edits = [
      ...items.flatMap(this.splitOf),
      ...items.map(drop),
      ...lists.map(({ file, path }): FileEdit => ({ file, op: 'add', path, value: tool.name })),
    ];
    const trusted = this.servers.get(tool.server)?.trustedBy;
    const asks = trusted ? [] : asking;
    const ask = asks.map(({ file }): FileEdit => ({ file, op: 'add', path: ASKED, value: wireName(tool) }));
    const lifted = { edits: [...edits, ...ask], touches: [...items, ...lists, ...asks] };
    const wide = items.filter(
      (item) => this.splitOf(item).length > 0 || (item.path === EXCLUDE && item.name.endsWith('*')),
    );
    const consequence = `${formatList(wide.map(({ text }) => text))} becomes one rule for each tool that it covers today, so tools added later will be on.`;
    const split = wide.length === 0 ? lifted : needing('split', 'Split the rule', consequence, lifted);
    if (!trusted || asking.length === 0) return [split];
    const unasked = `The entry of ${tool.server} says "trust": true, so the tool will run without asking.`;
    return [needing('loosen', 'Let it run', unasked, split)];
  }

  /** The exact names that keep off what else an item of `tools.exclude` covers. */
  private keptOffBy(item: Item): string[] {
    if (item.path !== EXCLUDE || namesOneTool(item)) return [];
    const opening = new Set(
      this.context.changes.flatMap((change) => (change.kind === 'tool' && change.enabled ? [wireName(change)] : [])),
    );
    const covers = (tool: ToolRef): boolean =>
      shortName(tool) === item.name || applies({ ...item, decision: 'deny', priority: 0, toolName: item.name }, tool);
    const unlisted = this.context.unlisted.filter((server) => covers(anyToolOf(server)));
    return [
      ...unlisted.map((server) => `mcp_${server}_*`),
      ...this.context.tools
        .filter((tool) => covers(tool) && !opening.has(wireName(tool)))
        .flatMap((tool) => namesToExclude(tool)),
    ];
  }

  /** A list in a higher file replaces a lower one whole, so a name has to join the one that counts. */
  private listFor(path: string[]): Source {
    return this.winnerAt(path) ?? { file: this.file, scope: this.context.scope };
  }

  private autonomy(change: AutonomyChange): CandidateEdit[] {
    const name = wireName(change);
    const [from, to] = change.autonomy === 'asks' ? [ALLOWED, ASKED] : [ASKED, ALLOWED];
    const naming = this.winnerAt(from)?.named(name) ?? [];
    const dropped = change.autonomy === 'asks' ? naming.filter((item) => this.isOwn(item)) : naming;
    const list = this.listFor(to);
    const add: FileEdit = { file: list.file, op: 'add', path: to, value: name };
    return [
      { edits: dropped.map(drop), touches: dropped },
      { edits: [...dropped.map(drop), add], touches: [...dropped, list] },
    ];
  }

  /** New tools are kept off by `includeTools`, which names today's. */
  private newTools({ name, enabled }: NewToolsChange): CandidateEdit[] {
    const server = this.servers.get(name);
    if (!server) return [];
    if (!this.rules.verdict(anyToolOf(name)).offBy === enabled) return [{ edits: [] }];
    const tools = this.context.tools.filter((tool) => tool.server === name);
    const place = inEntry(server, 'includeTools');
    const written = valueAt(this.config.site.files.json(place.file).value, ...place.path);
    const opening: FileEdit[] = [
      { ...place, op: this.context.ownershipOf(place.file).value(place.path, written) ? 'release' : 'delete' },
      ...tools
        .filter((tool) => this.rules.inEntry(tool).lists.length > 0 && this.rules.inEntry(tool).items.length === 0)
        .map(
          (tool): FileEdit => ({ ...inEntry(server, 'excludeTools'), op: 'add', value: tool.name, inherited: true }),
        ),
    ];
    const closing: FileEdit[] = [{ ...place, op: 'set', value: tools.map((tool) => tool.name) }];
    return [{ edits: enabled ? opening : closing, touches: [server.source] }];
  }
}

function needing(consent: Consent, label: string, consequence: string, candidate: CandidateEdit): CandidateEdit {
  return {
    ...candidate,
    needs: [...(candidate.needs ?? []), consent],
    offer: {
      label: candidate.offer?.label ?? label,
      consequence: `${candidate.offer?.consequence ?? ''} ${consequence}`.trim(),
    },
    note: `${candidate.note ?? ''} ${consequence}`.trim(),
  };
}
