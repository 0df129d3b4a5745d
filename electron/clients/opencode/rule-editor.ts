import type { Scope, Source, ToolRef } from '../../../shared/inventory/inventory.ts';
import { isObject, valueAt } from '../../base/json.ts';
import type { OwnershipRecord } from '../../files/edits/edits.ts';
import { parseJsonc } from '../../files/jsonc/parse.ts';
import type { CandidateEdit, EditContext, FileEdit } from '../kit/client.ts';
import { isEditable } from '../kit/rules/candidates.ts';
import { type Config, fileFor } from './config.ts';
import { type Effect, isEffect } from './config-check.ts';
import { DENIED, type Effects, placementsIn, placementsOf } from './rule-placement.ts';
import { aliasOf, type PermissionRule, type Rules, ruleName, wildcardOf } from './rules.ts';

const isBlanketDeny = (rule: PermissionRule): boolean => rule.pattern === '*' && rule.effect === 'deny';

const asException = (edit: FileEdit): FileEdit => ({ ...edit, ...(edit.op !== 'expand' && { purpose: 'exception' }) });

/** Writes and lifts the denies for one rule name: a tool's, or `server_*`. */
export class RuleEditor {
  constructor(
    private readonly config: Config,
    private readonly rules: Rules,
    private readonly context: EditContext,
  ) {}

  deny(name: string, forTeam = false): CandidateEdit[] {
    const { scope } = this.context;
    const matching = this.rules.matching(name);
    const last = matching.at(-1);
    const reaches = forTeam ? last?.scope === 'project' : scope === 'project' || last?.scope !== 'project';
    if (last && isBlanketDeny(last) && reaches) return [{ edits: [] }];
    const overrides = this.releaseExceptions(name);
    const released: CandidateEdit[] = overrides.length > 0 ? [{ edits: overrides }] : [];
    const inScope = this.placements(name, DENIED, fileFor(this.config, scope));
    if (!last || !isEditable(last)) return [...released, ...inScope];
    const inTheWay = this.placements(name, DENIED, last.file);
    const beside = inScope[0]?.edits ?? [];
    return [
      ...released,
      ...inScope,
      ...inTheWay.map(
        (candidate): CandidateEdit =>
          last.scope === scope ? candidate : { ...candidate, touches: [last], edits: [...beside, ...candidate.edits] },
      ),
    ];
  }

  /** `cautious` checks that a tool which a person denied comes back asking. */
  lift(name: string, cautious: CandidateEdit['works']): CandidateEdit[] {
    const { scope } = this.context;
    const inScope = this.liftWithin(name, cautious, (rule) => rule.scope === scope, scope);
    const outside = this.rules
      .matching(name)
      .filter((rule) => isBlanketDeny(rule) && isEditable(rule) && rule.scope !== scope);
    const blocker = outside.at(-1);
    if (!blocker) return inScope;
    const anywhere = this.liftWithin(name, cautious, isEditable, blocker.scope === 'user' ? 'user' : 'project');
    return [...inScope, ...anywhere.map((candidate) => ({ ...candidate, touches: outside }))];
  }

  /** Makes a tool that is on run or ask. The scope's own rules for single arguments go on holding. */
  setEffect(name: string, effect: Effect): CandidateEdit[] {
    const { scope } = this.context;
    const effectsIn = (into: Source['scope']): Effects =>
      this.effectsBefore(name, into).map(([pattern, old]) => [pattern, pattern === '*' ? effect : old]);
    const general = this.naming(
      name,
      (rule) => rule.scope === scope && rule.pattern === '*' && rule.form === 'permission',
    );
    const last = this.rules.matching(name).at(-1);
    const outside = last && isEditable(last) && last.scope !== scope ? [last] : [];
    return [
      { edits: this.releaseExceptions(name) },
      { edits: general.map((rule) => ({ file: rule.file, op: 'set', path: this.pathOf(rule), value: effect })) },
      ...this.placements(name, effectsIn(scope), fileFor(this.config, scope)),
      ...outside.flatMap((rule) =>
        this.placements(name, effectsIn(rule.scope), rule.file).map((candidate) => ({
          ...candidate,
          touches: outside,
        })),
      ),
    ];
  }

  /** Takes back the allows and asks that Tare wrote for this name in the chosen scope, or only those with this purpose. */
  releaseExceptions(name: string, purpose?: 'exception'): FileEdit[] {
    const isOwnException = (rule: PermissionRule): boolean =>
      rule.scope === this.context.scope &&
      rule.effect !== 'deny' &&
      this.isOwn(rule) &&
      (!purpose || this.recordOf(rule)?.purpose === purpose);
    return this.naming(name, isOwnException).map((rule) => this.release(rule));
  }

  /** Takes back the deny that switched a server off, which is not the one that keeps its new tools out. */
  releaseServerSwitch(wildcard: string): FileEdit[] {
    const isSwitch = (rule: PermissionRule): boolean =>
      rule.scope === this.context.scope && this.recordOf(rule)?.purpose === 'server';
    return this.naming(wildcard, isSwitch).map((rule) => this.release(rule));
  }

  /** Whether it is off only because Tare keeps its server's new tools out, in all of this person's projects. */
  isKeptOutAsNew(tool: ToolRef): boolean {
    const last = this.rules.matching(ruleName(tool)).at(-1);
    const wildcard = wildcardOf(tool.server ?? '');
    if (last?.scope !== 'user' || !isBlanketDeny(last) || ![wildcard, aliasOf(wildcard)].includes(last.name))
      return false;
    const owned = this.recordOf(last);
    return owned !== undefined && owned.purpose !== 'server';
  }

  isOwnDeny(name: string): boolean {
    const last = this.rules.matching(name).at(-1);
    return last !== undefined && isBlanketDeny(last) && this.isOwn(last);
  }

  denyLast(name: string): FileEdit[] {
    return this.placedLast(name, DENIED);
  }

  /** Says a tool's present effects again, after whatever is written first. */
  restateLast(name: string): FileEdit[] {
    return this.placedLast(name, this.effectsBefore(name, this.context.scope));
  }

  /** Whether the tool would no longer be denied without this wildcard. */
  dependsOn(name: string, wildcard: string): boolean {
    const last = this.rules
      .matching(name)
      .findLast((rule) => rule.name !== wildcard && rule.name !== aliasOf(wildcard));
    return !last || !isBlanketDeny(last);
  }

  private placedLast(name: string, effects: Effects): FileEdit[] {
    const candidates = placementsIn(this.config, fileFor(this.config, this.context.scope), [], name, effects);
    // A key that is already written somewhere would keep its place.
    return candidates.at(this.rules.written([name]).length > 0 ? -1 : 0)?.edits ?? [];
  }

  private placements(name: string, effects: Effects, file: string): CandidateEdit[] {
    return placementsOf(this.config, this.rules, file, name, effects);
  }

  private liftWithin(
    name: string,
    cautious: CandidateEdit['works'],
    reach: (rule: PermissionRule) => boolean,
    scope: Scope,
  ): CandidateEdit[] {
    const denies = this.naming(name, (rule) => reach(rule) && isBlanketDeny(rule));
    // An alias replaces nothing, so what was there before it is still in the file, journal or no journal.
    const written = denies.filter((rule) => !this.isOwn(rule) && rule.name !== aliasOf(name));
    const released = denies
      .filter((rule) => !written.includes(rule))
      .map((rule) => (this.isOwn(rule) ? this.release(rule) : this.remove(rule)));
    const removed = [...released, ...written.map((rule) => this.remove(rule))];
    const asking = [...released, ...written.map((rule) => this.askInstead(rule))];
    // A plain ask would also take the place of denies for single arguments that lie beneath it.
    const plain = this.rules.matching(name).every(({ pattern, effect }) => pattern === '*' || effect !== 'deny');
    // Taking back Tare's own deny restores what was there, so it needs no caution.
    const candidates: CandidateEdit[] = [
      { edits: released },
      ...(written.length > 0
        ? (plain ? [removed, asking] : [removed]).map((edits) => ({ edits, works: cautious }))
        : []),
    ];
    // In a team's file, an allow would override each teammate's own ask.
    const effects = this.effectsBefore(name, scope).map(([pattern, effect]): Effects[number] => [
      pattern,
      scope === 'project' && effect === 'allow' ? 'ask' : effect,
    ]);
    const exceptions = this.placements(name, effects, fileFor(this.config, scope));
    return [
      ...candidates,
      ...exceptions.map((candidate) => ({ ...candidate, edits: [...removed, ...candidate.edits.map(asException)] })),
    ];
  }

  /**
   * What the tool's rules were before it was denied, for an exception in `scope` that grants nothing new. Another
   * scope's patterns stay where they are: a person's are private, and a project's must not reach other projects.
   */
  private effectsBefore(name: string, scope: Source['scope']): Effects {
    let effects = new Map<string, Effect>();
    let known = true;
    const rules = this.rules
      .matching(name)
      .filter(
        (rule) => rule.form === 'default' || rule.scope === scope || (scope === 'project' && rule.pattern === '*'),
      );
    const deniedNow = rules.slice(-1).some(isBlanketDeny);
    const take = (pattern: string, effect: Effect): void => {
      if (pattern === '*') effects = new Map();
      effects.delete(pattern);
      effects.set(pattern, effect);
    };
    for (const rule of rules) {
      const owned = isBlanketDeny(rule) ? this.recordOf(rule) : undefined;
      const replaced = owned?.before && parseJsonc(owned.before).value;
      if (rule.pattern === '*' && rule.effect !== 'deny' && !deniedNow) known = true;
      if (!isBlanketDeny(rule)) take(rule.pattern, rule.effect);
      else if (!owned) known = false;
      else if (isEffect(replaced) && replaced !== 'deny') take('*', replaced);
    }
    return [...effects].map(([pattern, effect]) => [pattern, effect === 'allow' && !known ? 'ask' : effect]);
  }

  /** The rules that name this and nothing else, one for each key. */
  private naming(name: string, wanted: (rule: PermissionRule) => boolean): PermissionRule[] {
    const names = [name, aliasOf(name)];
    const rules = this.rules.written(names).filter(wanted);
    return [...new Map(rules.map((rule) => [JSON.stringify([rule.file, rule.path, rule.item]), rule])).values()];
  }

  private recordOf({ file, path, item, form }: PermissionRule): OwnershipRecord | undefined {
    if (form === 'default') return undefined;
    const ownership = this.context.ownershipOf(file);
    if (form === 'permissions') return ownership.item(path, item);
    return ownership.value(path, valueAt(this.config.layers.find((layer) => layer.file === file)?.value, ...path));
  }

  private isOwn(rule: PermissionRule): boolean {
    return this.recordOf(rule) !== undefined;
  }

  private release(rule: PermissionRule): FileEdit {
    return rule.form === 'permissions' ? this.remove(rule) : { file: rule.file, op: 'release', path: rule.path };
  }

  /** The path of the deny itself, which may be one pattern among others. */
  private pathOf(rule: PermissionRule): string[] {
    const value = valueAt(this.config.site.files.json(rule.file).value, ...rule.path);
    return isObject(value) ? [...rule.path, '*'] : rule.path;
  }

  private remove(rule: PermissionRule): FileEdit {
    const { file, form, path, item } = rule;
    return form === 'permissions'
      ? { file, op: 'drop', path, value: item }
      : { file, op: 'delete', path: this.pathOf(rule) };
  }

  private askInstead(rule: PermissionRule): FileEdit {
    return rule.form === 'permission'
      ? { file: rule.file, op: 'set', path: this.pathOf(rule), value: 'ask' }
      : this.remove(rule);
  }
}
