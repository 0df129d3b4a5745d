import type { Switch } from '../../../shared/changes/change.ts';
import type { Consent } from '../../../shared/changes/draft.ts';
import type { ServerChange } from '../../../shared/changes/server.ts';
import type { ToolChange } from '../../../shared/changes/tool.ts';
import { formatList, plural } from '../../../shared/inventory/format.ts';
import type { Scope, Source, ToolRef } from '../../../shared/inventory/inventory.ts';
import { lazy, memoized } from '../../base/collections.ts';
import { entriesOf, valueAt } from '../../base/json.ts';
import type { CandidateEdit, EditContext, FileEdit } from '../kit/client.ts';
import { anyToolOf, isEditable } from '../kit/rules/candidates.ts';
import { type Config, comparablePath, settingsFile } from './config.ts';
import { localSettingsIn } from './locations.ts';
import { type PermissionRule, type Rules, serverRule, wireName } from './rules.ts';
import { liftingOf, serverOffEdit } from './server-switches.ts';
import type { ClaudeServer } from './servers.ts';

export const DENY = ['permissions', 'deny'];
const ASK = ['permissions', 'ask'];

/** Those of every other project that Claude Code knows. */
function otherLocalSettings({ site, locations, state }: Config): string[] {
  const here = new Set(locations.localSettings.map((file) => comparablePath(site, file)));
  return entriesOf(valueAt(state, 'projects'))
    .filter(([folder]) => site.files.exists(folder))
    .map(([folder]) => localSettingsIn(site, folder))
    .filter((file) => !here.has(comparablePath(site, file)));
}

/** Whether a rule holds wherever one written in `scope` would. */
export const reachesAsFar = (rule: Source, scope: Scope): boolean =>
  rule.scope === scope || rule.scope === 'managed' || (scope === 'local' && isEditable(rule));

export class ClaudeEditor {
  private readonly switchingOn: Set<string>;
  /** Every tool under one wide rule shares these, for each file that they may go to. */
  private readonly splitOf = memoized((rule: PermissionRule) => {
    const kept = this.remainder(rule);
    const inherited = !this.isShorthand(rule);
    return memoized((file: string) =>
      kept.map((value): FileEdit => ({ file, op: 'add', path: DENY, value, inherited })),
    );
  });
  /**
   * Auto mode lists each rule in the request, so one for the server is cheaper than one for each tool. It has the same
   * effect only where every tool goes off, and those that come later are to be off too.
   */
  private readonly goesWhole = memoized((server: string): boolean => {
    const { changes, tools, unlisted, refusesNewTools } = this.context;
    if (!refusesNewTools(server) || unlisted.includes(server)) return false;
    const own = changes.filter((change) => change.kind === 'tool' && change.server === server);
    const going = new Set(own.map(({ name }) => name));
    const sharesPrefix = this.servers.some(
      ({ name }) => name !== server && `${serverRule(name)}__`.startsWith(`${serverRule(server)}__`),
    );
    return (
      own.length > 1 &&
      !own.some(({ enabled }) => enabled) &&
      !sharesPrefix &&
      tools.every((tool) => tool.server !== server || going.has(tool.name) || this.isDeniedHere(tool))
    );
  });
  private readonly otherProjects = lazy(() => otherLocalSettings(this.config));

  constructor(
    private readonly config: Config,
    private readonly rules: Rules,
    private readonly servers: ClaudeServer[],
    private readonly context: EditContext,
  ) {
    this.switchingOn = new Set(
      context.changes.flatMap((change) => (change.kind === 'tool' && change.enabled ? [wireName(change)] : [])),
    );
  }

  candidates(change: Switch): CandidateEdit[] {
    if (change.kind === 'server')
      return change.enabled ? liftingOf(this.blockers(change.name)) : this.serverOff(change);
    return change.enabled ? this.toolOn(change) : this.toolOff(change);
  }

  private blockers(name: string): ClaudeServer['blockers'] {
    return this.servers.find((server) => server.name === name)?.blockers ?? [];
  }

  private serverOff({ name }: ServerChange): CandidateEdit[] {
    const { scope } = this.context;
    if (this.blockers(name).some((blocker) => reachesAsFar(blocker, scope))) return [{ edits: [] }];
    return [{ edits: [serverOffEdit(this.config, scope, name)] }];
  }

  private isDeniedHere(tool: ToolRef): boolean {
    return this.rules.deny.matching(tool).some((rule) => reachesAsFar(rule, this.context.scope));
  }

  private toolOff(tool: ToolChange): CandidateEdit[] {
    if (this.isDeniedHere(tool)) return [{ edits: [] }];
    const value = tool.server !== null && this.goesWhole(tool.server) ? serverRule(tool.server) : wireName(tool);
    return [{ edits: [{ file: settingsFile(this.config, this.context.scope), op: 'add', path: DENY, value }] }];
  }

  private toolOn(tool: ToolChange): CandidateEdit[] {
    const denies = this.rules.deny.matching(tool);
    if (!denies.every(isEditable)) return [];
    const wide = denies.filter((rule) => this.needsSplitting(rule, tool));
    const split: Consent[] = wide.length > 0 ? ['split'] : [];
    const splitting =
      wide.length > 0
        ? `${formatList(wide.map((rule) => `"${rule.text}"`))} becomes one rule for each tool that it covers today, so tools added later will be on.`
        : '';
    const outside = denies.filter((rule) => rule.scope !== this.context.scope);
    const edits = denies.flatMap((rule) => this.lift(rule, tool, rule.file));
    const offer = { label: 'Split the rule', consequence: splitting };
    const reopens = denies.some((rule) => this.isShorthand(rule));
    const inPlace: CandidateEdit = { edits, touches: denies, needs: split, offer, note: splitting, reopens };
    return outside.length > 0 && outside.every((rule) => rule.scope === 'user')
      ? [this.moved(denies, tool, split, splitting), inPlace]
      : [inPlace];
  }

  /** No allow overrides a deny, so "on only here" means denying the tool in every other project. */
  private moved(denies: PermissionRule[], tool: ToolRef, split: Consent[], splitting: string): CandidateEdit {
    const others = this.otherProjects();
    const edits = denies.flatMap((rule): FileEdit[] => {
      if (rule.scope !== 'user') return this.lift(rule, tool, rule.file);
      const inherited = !this.isOwn(rule);
      return [
        ...this.lift(rule, tool, settingsFile(this.config, this.context.scope)),
        ...others.map((file): FileEdit => ({ file, op: 'add', path: DENY, value: rule.text, inherited })),
      ];
    });
    const destination =
      others.length === 0
        ? 'The deny leaves your user settings; Claude Code knows no other project to move it to.'
        : `The deny moves from your user settings into your ${plural(others.length, 'other known project')}.`;
    const consequence = `${destination} New projects will have the tool on. ${splitting}`.trim();
    return {
      edits,
      needs: ['move', ...split],
      offer: { label: 'Switch on only here', consequence },
      note: consequence,
    };
  }

  private isOwn(rule: PermissionRule): boolean {
    return this.context.ownershipOf(rule.file).item(DENY, rule.text) !== undefined;
  }

  /** Tare wrote it in place of a rule for each of a server's tools. */
  private isShorthand(rule: PermissionRule): boolean {
    return this.isOwn(rule) && this.servers.some(({ name }) => serverRule(name) === rule.pattern);
  }

  private needsSplitting(rule: PermissionRule, tool: ToolRef): boolean {
    if (rule.pattern === wireName(tool) || this.isShorthand(rule)) return false;
    const server = tool.server === null ? null : serverRule(tool.server);
    // Switching on all of a server's tools is plainly a wish to be rid of the rule against that server.
    const wholeServer = rule.pattern === server || rule.pattern === `${server}__*`;
    return (
      !wholeServer || this.splitOf(rule)(rule.file).length > 0 || this.context.unlisted.includes(tool.server ?? '')
    );
  }

  /** The exact rules that keep off what a wide rule covers, apart from the tools being switched on. */
  private remainder(rule: PermissionRule): string[] {
    const covers = (tool: ToolRef): boolean => this.rules.deny.matching(tool).includes(rule);
    const opening = new Set(
      this.context.changes.map((change) => (change.kind === 'tool' && change.enabled ? change.server : null)),
    );
    const isShorthand = this.isShorthand(rule);
    const hasOwnRule = (tool: ToolRef): boolean =>
      isShorthand &&
      this.rules.deny.matching(tool).some((other) => other !== rule && reachesAsFar(other, this.context.scope));
    const closed = this.servers.filter(({ name }) => !opening.has(name) && covers(anyToolOf(name)));
    return [
      ...closed.map(({ name }) => serverRule(name)),
      ...this.context.tools
        .filter((tool) => covers(tool) && !hasOwnRule(tool) && !closed.some(({ name }) => name === tool.server))
        .map(wireName)
        .filter((name) => !this.switchingOn.has(name)),
    ];
  }

  /** Takes a deny off one tool. What has to stay denied, or to ask, is written to `file`. */
  private lift(rule: PermissionRule, tool: ToolRef, file: string): FileEdit[] {
    const name = wireName(tool);
    const kept = rule.pattern === name ? [] : this.splitOf(rule)(file);
    // Tare cannot know whether a tool that a person denied used to ask.
    const mustAsk = !this.isOwn(rule) && this.rules.verdict(tool).autonomy === 'runs';
    return [
      ...kept,
      { file: rule.file, op: 'drop', path: DENY, value: rule.text },
      ...(mustAsk ? [{ file, op: 'add', path: ASK, value: name } satisfies FileEdit] : []),
    ];
  }
}
