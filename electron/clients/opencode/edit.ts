import type { ServerChange } from '../../../shared/changes/server.ts';
import type { ToolRef } from '../../../shared/inventory/inventory.ts';
import { lazy } from '../../base/collections.ts';
import type { CandidateEdit, EditContext, FileEdit, RuleChange, Setup } from '../kit/client.ts';
import { anyToolOf, isEditable, isOffForTeam } from '../kit/rules/candidates.ts';
import { type Config, fileFor } from './config.ts';
import type { Declared } from './declared.ts';
import { newToolsCandidates } from './new-tools.ts';
import { startingCandidate, stoppingCandidates } from './policies.ts';
import { RuleEditor } from './rule-editor.ts';
import { DENIED, placementsIn } from './rule-placement.ts';
import { Rules, ruleName, wildcardOf } from './rules.ts';
import { type OpenCodeServer, switchOf } from './servers.ts';

function asks(tool: ToolRef): (after: Setup) => boolean {
  return (after) => {
    const { offBy, autonomy } = after.verdict(tool);
    return !offBy && autonomy === 'asks';
  };
}

export function editorOf(
  config: Config,
  rules: Rules,
  servers: OpenCodeServer[],
  context: EditContext,
): (change: RuleChange) => CandidateEdit[] {
  const { scope } = context;
  const other = config.otherAgent && new Rules(config, config.otherAgent);
  const ruleEditor = new RuleEditor(config, rules, context);

  function flip(declared: Pick<Declared, 'file' | 'path' | 'entry'>, enabled: boolean): CandidateEdit {
    const { path, off } = switchOf(declared, config);
    return { edits: [{ file: declared.file, op: 'set', path, value: enabled ? !off : off, releaseFirst: true }] };
  }

  function entryCandidates(
    server: OpenCodeServer,
    enabled: boolean,
  ): { inScope: CandidateEdit[]; outside: CandidateEdit[] } {
    const file = fileFor(config, scope);
    // A file further up holds for other folders too, so an override nearer to hand comes first.
    const near = server.declared.findLast((declared) => declared.file === file);
    const override = config.major === 1 && !near ? [{ file, path: ['mcp', server.name], entry: {} }] : [];
    const entries = server.declared.filter(isEditable).reverse();
    const own = entries.filter((declared) => declared.scope === scope);
    const first = scope === 'user' ? [...own, ...override] : [...(near ? [near] : override), ...own];
    return {
      inScope: first.map((declared) => flip(declared, enabled)),
      outside: entries
        .filter((declared) => declared.scope !== scope)
        .map((declared) => ({ ...flip(declared, enabled), touches: [declared] })),
    };
  }

  /** A server that was switched off by a deny, and has had single tools switched on since, loses the deny and those exceptions. */
  function reopenedCandidates(name: string): CandidateEdit[] {
    const released = ruleEditor.releaseServerSwitch(wildcardOf(name));
    if (released.length === 0) return [{ edits: [] }];
    const on = context.tools.filter((tool) => tool.server === name && !rules.verdict(tool).offBy);
    const works = (after: Setup): boolean =>
      on.every((tool) => !after.verdict(tool).offBy && after.verdict(tool).autonomy === rules.verdict(tool).autonomy);
    return [
      { edits: [...released, ...on.flatMap((tool) => ruleEditor.releaseExceptions(ruleName(tool)))], works },
      { edits: [...released, ...on.flatMap((tool) => ruleEditor.releaseExceptions(ruleName(tool), 'exception'))] },
    ];
  }

  function serverCandidates(change: ServerChange): CandidateEdit[] {
    const { name, enabled } = change;
    const server = servers.find((candidate) => candidate.name === name);
    if (!server) return [];
    const { inScope, outside } = entryCandidates(server, enabled);
    const starts = (after: Setup): boolean => after.servers.some((other) => other.name === name && other.starts);
    if (!enabled) {
      const isTeams = server.offBy?.scope === 'project';
      const alreadyOff = server.offBy && (isOffForTeam(change) ? isTeams : scope === 'project' || !isTeams);
      if (alreadyOff && !(server.starts && inScope.length > 0)) return [{ edits: [] }];
      const candidates = [
        ...inScope,
        ...(config.major === 2 ? stoppingCandidates(config, name, context) : []),
        ...outside,
      ];
      return candidates.map((candidate) => ({ ...candidate, works: (after) => !starts(after) }));
    }
    if (!server.offBy) return reopenedCandidates(name);
    if (server.starts) return ruleEditor.lift(wildcardOf(name), asks(anyToolOf(name)));
    const muting = config.major === 2 ? rules.muting(name) : undefined;
    const stillDenied =
      muting && `${name} then starts, but ${muting.file} still denies all its tools. Switch it on again to lift that.`;
    const lifted = startingCandidate(config, name);
    const flipped = [...inScope, ...outside].map((candidate) => ({
      edits: [...lifted.edits, ...candidate.edits],
      touches: [...(lifted.touches ?? []), ...(candidate.touches ?? [])],
    }));
    return [...(lifted.edits.length > 0 ? [lifted] : []), ...flipped].map((candidate) => ({
      ...candidate,
      works: starts,
      note: stillDenied,
    }));
  }

  /** `opencode run` may start another agent than a session does, whose own rules would keep the tool on. */
  function otherAgentEdits(name: string, enabled: boolean): FileEdit[] {
    if (!other) return [];
    const [file, block] = [fileFor(config, scope), ['agent', other.agent]];
    const last = other.matching(name).at(-1);
    if (!last || last.path.length <= 2) return [];
    if (last.effect !== 'deny' || last.pattern !== '*')
      return enabled ? [] : (placementsIn(config, file, block, name, DENIED).at(-1)?.edits ?? []);
    const isOwn = last.file === file && context.ownershipOf(file).value(last.path, 'deny');
    return enabled && isOwn ? [{ file, op: 'release', path: last.path }] : [];
  }

  function toolOnCandidates(tool: ToolRef): CandidateEdit[] {
    const { offBy, refusedBy } = rules.verdict(tool);
    if (!offBy) return [{ edits: [] }];
    // It would cost tokens and never run. Only Tare's own switch may still be taken back.
    if (refusedBy && !ruleEditor.isOwnDeny(ruleName(tool))) return [];
    return ruleEditor.lift(ruleName(tool), asks(tool));
  }

  const personal = lazy(() => editorOf(config, rules, servers, { ...context, scope: 'user', byDefault: false }));

  /** New tools are kept out in the user's file, so by default that is where they are let in. */
  function letsNewToolIn(change: RuleChange): boolean {
    if (!context.byDefault || change.kind === 'server' || change.kind === 'autonomy' || !change.enabled) return false;
    return ruleEditor.isKeptOutAsNew(change.kind === 'tool' ? change : anyToolOf(change.name));
  }

  return (change) => {
    if (letsNewToolIn(change)) return personal()(change).map((candidate) => ({ ...candidate, scope: 'user' }));
    switch (change.kind) {
      case 'server':
        return serverCandidates(change);
      case 'tool':
        return (
          change.enabled ? toolOnCandidates(change) : ruleEditor.deny(ruleName(change), isOffForTeam(change))
        ).map((candidate) => ({
          ...candidate,
          edits: [...candidate.edits, ...otherAgentEdits(ruleName(change), change.enabled)],
        }));
      case 'autonomy':
        return ruleEditor.setEffect(ruleName(change), change.autonomy === 'runs' ? 'allow' : 'ask');
      case 'new-tools':
        return newToolsCandidates(change, rules, ruleEditor, context);
    }
  };
}
