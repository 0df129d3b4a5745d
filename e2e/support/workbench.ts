import { entryForForm } from '../../electron/engine/changes/drafted-spec.ts';
import { Engine, type PricedReading } from '../../electron/engine/read/engine.ts';
import { type Target, type TargetChoices, targetOf } from '../../electron/engine/read/target.ts';
import { applyDraft } from '../../electron/engine/write/apply.ts';
import { reverseChange } from '../../electron/engine/write/undo.ts';
import { ListingCache, listingKey } from '../../electron/mcp/cache.ts';
import { secretsIn } from '../../electron/mcp/protocol/launch-secrets.ts';
import type { RawTool } from '../../electron/mcp/protocol/listing.ts';
import type { ServerSpec } from '../../shared/base/server-spec.ts';
import { fieldChanges } from '../../shared/base/spec-fields.ts';
import type { Change } from '../../shared/changes/change.ts';
import type { Consent, Review } from '../../shared/changes/draft.ts';
import { type Inventory, SCOPES, type Scope, type Tool } from '../../shared/inventory/inventory.ts';
import { refuseRealHome } from './own-home.ts';
import type { Scratch } from './scratch.ts';

export const PROGRAMS = {
  'claude-code': { client: 'claude-code', clientVersion: '2.1.358' },
  codex: { client: 'codex', clientVersion: '0.177.3' },
  grok: { client: 'grok', clientVersion: '1.0.41' },
  'opencode-1': { client: 'opencode', clientVersion: '1.19.5' },
  'opencode-2': { client: 'opencode', clientVersion: '2.2.5' },
  gemini: { client: 'gemini', clientVersion: '0.72.0' },
} as const;
export type Program = keyof typeof PROGRAMS;

/** The clients that cannot be run. */
type Documented = 'cursor' | 'vscode' | 'claude-desktop' | 'windsurf';

export const flagsFor = (program: Program): string[] => [
  `--client=${PROGRAMS[program].client}`,
  `--client-version=${PROGRAMS[program].clientVersion}`,
];

export const off = (server: string | null, name: string): Change => ({ kind: 'tool', server, name, enabled: false });
export const on = (server: string | null, name: string): Change => ({ kind: 'tool', server, name, enabled: true });
export const serverOff = (name: string): Change => ({ kind: 'server', name, enabled: false });
export const serverOn = (name: string): Change => ({ kind: 'server', name, enabled: true });

export const plainTool = (name: string): RawTool => ({
  name,
  description: `Does ${name}.`,
  inputSchema: { type: 'object' },
});

/** The engine on a scratch home, for tests of reading and writing that need no server to be started. */
export class Workbench {
  readonly engine: Engine;
  readonly target: Target;

  constructor(
    scratch: Scratch,
    program: Program | Documented,
    options: { variables?: Record<string, string>; project?: string } & Pick<TargetChoices, 'session' | 'counter'> = {},
  ) {
    const environment = { ...scratch.environment, variables: { ...scratch.env, ...options.variables } };
    refuseRealHome(environment.variables);
    const named = program in PROGRAMS ? PROGRAMS[program as Program] : { client: program };
    const choices = { ...named, session: options.session, counter: options.counter ?? 'chars:4' };
    this.engine = new Engine(environment);
    this.target = targetOf(environment, options.project ?? scratch.project, choices.client, choices);
  }

  async load(): Promise<PricedReading> {
    return this.engine.load(this.target);
  }

  async inventory(): Promise<Inventory> {
    return (await this.load()).inventory;
  }

  /** Caches a listing for every server, as if each had been connected. */
  async listed(tools: (string | RawTool)[]): Promise<this> {
    const { setup } = await this.load();
    const cache = new ListingCache(this.engine.environment.dataDir);
    const raw = tools.map((tool) => (typeof tool === 'string' ? plainTool(tool) : tool));
    for (const entry of setup.servers) {
      const listing = { tools: raw, instructions: null, capabilities: {}, warnings: [], measuredAt: Date.now() };
      cache.write(listingKey(entry.launch, setup.handshake), secretsIn(entry), listing);
    }
    return this;
  }

  /** Trusts the project's servers as they stand. */
  async trusting(): Promise<this> {
    await this.engine.trust.grant(
      (await this.inventory()).servers.flatMap(({ untrusted }) => untrusted?.fingerprint ?? []),
    );
    return this;
  }

  async tool(server: string | null, name: string): Promise<Tool | undefined> {
    return (await this.inventory()).tools.find((tool) => tool.server === server && tool.name === name);
  }

  /** The wire names of the MCP tools that a rule denies. */
  async denied(): Promise<string[]> {
    const { tools } = await this.inventory();
    return tools.filter((tool) => tool.server !== null && !tool.enabled).map((tool) => tool.wireName);
  }

  async apply(changes: Change[], scope?: Scope, consents: Consent[] = []): Promise<Review> {
    const chosen = scope ?? (await this.inventory()).scopes[0]?.scope ?? 'user';
    return (await applyDraft(this.engine, this.target, { changes, scope: chosen, byDefault: !scope, consents })).review;
  }

  /** An Edit or a Move as the form drafts it: `edit` gets the entry as it is shown now. */
  async draftEdit(name: string, edit: (shown: ServerSpec) => ServerSpec, scope?: Scope): Promise<Change> {
    const snapshot = await this.load();
    const shown = entryForForm(name, snapshot);
    const was = SCOPES.find(
      (own) => own === snapshot.setup.servers.find((server) => server.name === name)?.source.scope,
    );
    if (!shown || !was) throw new Error(`${name} cannot be edited.`);
    return {
      kind: 'entry',
      action: 'change',
      name,
      was,
      scope: scope ?? was,
      fields: fieldChanges(shown, edit(shown.spec)),
    };
  }

  draftMove(name: string, scope: Scope): Promise<Change> {
    return this.draftEdit(name, (shown) => shown, scope);
  }

  undo(id?: string): ReturnType<typeof reverseChange> {
    return reverseChange(this.engine, 'undo', { id });
  }

  redo(id?: string): ReturnType<typeof reverseChange> {
    return reverseChange(this.engine, 'redo', { id });
  }
}
