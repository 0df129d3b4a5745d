// A permission of `skill` or `task` takes a skill's or subagent's name as its pattern. A deny takes that one off the list.
import type { ItemChange } from '../../../../shared/changes/item.ts';
import type { Rule } from '../../../../shared/inventory/inventory.ts';
import { lazy } from '../../../base/collections.ts';
import { isObject, isString, valueAt } from '../../../base/json.ts';
import type { CandidateEdit, EditContext, FileEdit } from '../../kit/client.ts';
import { ruleOf } from '../../kit/config/layers.ts';
import { isEditable } from '../../kit/rules/candidates.ts';
import { globIndex } from '../../kit/rules/rule-index.ts';
import { type Config, fileFor } from '../config.ts';
import { aliasOf, keyFor, type PermissionRule, type Rules } from '../rules.ts';

/** Why no pattern can single this name out, if so. */
export const unmatchable = (name: string): string | undefined =>
  /[*?\\]|^~|^\$HOME|^__proto__$/.test(name)
    ? 'A rule would take its name for a pattern, and could meet others too. Rename it'
    : undefined;

/** Whether a rule that has an item off holds as widely as the change asks. */
export const reachesFarEnough = ({ scope }: Rule, change: ItemChange, context: EditContext): boolean =>
  change.scope === 'project' ? scope === 'project' : context.scope === 'project' || scope !== 'project';

function isOwn({ file, form, path, item, pattern, effect }: PermissionRule, { ownershipOf }: EditContext): boolean {
  const ownership = ownershipOf(file);
  return !!(form === 'permissions' ? ownership.item(path, item) : ownership.value([...path, pattern], effect));
}

function takingBack(rule: PermissionRule, context: EditContext): FileEdit {
  const { file, form, path, item, pattern } = rule;
  if (form === 'permissions') return { file, op: 'drop', path, value: item };
  return { file, op: isOwn(rule, context) ? 'release' : 'delete', path: [...path, pattern] };
}

export class NameRules {
  private readonly matching: () => (name: string) => PermissionRule[];

  constructor(
    private readonly config: Config,
    private readonly rules: Rules,
    private readonly tool: string,
  ) {
    this.matching = lazy(() => globIndex(rules.matching(tool), ({ pattern }) => pattern));
  }

  /** The deny of the tool itself, and so of the whole list. */
  denialOfAll(): PermissionRule | undefined {
    const last = this.rules.matching(this.tool).at(-1);
    return last?.pattern === '*' && last.effect === 'deny' ? last : undefined;
  }

  /** `despiteAll`: as it would be with the tool switched back on. */
  denialOf(name: string, despiteAll = false): Rule | null {
    const rules = this.matching()(name);
    const lifted = despiteAll && this.denialOfAll();
    const last = lifted ? rules.findLast(({ pattern }) => pattern !== '*') : rules.at(-1);
    return last?.effect === 'deny' ? ruleOf(last) : null;
  }

  denying(name: string, context: EditContext): CandidateEdit[] {
    const exceptions = this.naming(name).filter(
      (rule) => rule.scope === context.scope && rule.effect !== 'deny' && isOwn(rule, context),
    );
    const { value } = this.config.site.files.json(fileFor(this.config, context.scope));
    const { agent } = this.rules;
    const own = ['agents', 'mode'].find((key) => valueAt(value, key, agent) !== undefined) ?? 'agent';
    const placed = [[], [own, agent]].flatMap((block) => this.placements(name, block, context));
    const released = exceptions.length > 0 ? [{ edits: exceptions.map((rule) => takingBack(rule, context)) }] : [];
    return this.licensed(name, [...released, ...placed]);
  }

  lifting(name: string, context: EditContext): CandidateEdit[] | string {
    const last = this.matching()(name).at(-1);
    if (last?.effect !== 'deny') return [{ edits: [] }];
    // Release 2 sends `skill` whatever the rules say, so that has no switch to point to.
    if (this.denialOfAll())
      return this.config.major === 2 && this.tool === 'skill'
        ? []
        : `the built-in ${this.tool} is off, and its whole list with it. Switch that on first.`;
    const denies = this.naming(name).filter((rule) => rule.effect === 'deny');
    const lifted = (rules: PermissionRule[]): FileEdit[] => rules.flatMap((rule) => this.lift(rule, context));
    const candidates: CandidateEdit[] = [
      { edits: lifted(denies.filter(({ scope }) => scope === context.scope)) },
      { edits: lifted(denies), touches: denies },
    ];
    // In a team's file, an exception to a wildcard would override each teammate's own deny.
    const wildcard = this.matching()(name).findLast(({ pattern }) => pattern !== name);
    if (wildcard?.scope === 'user' && wildcard.effect === 'deny')
      candidates.push({ edits: [...lifted(denies), ...this.asking(wildcard, name)], touches: [...denies, wildcard] });
    return this.licensed(name, candidates);
  }

  private licensed(pattern: string, candidates: CandidateEdit[]): CandidateEdit[] {
    const argument = { tool: { server: null, name: this.tool }, pattern };
    return candidates.map((candidate) => ({ ...candidate, argument }));
  }

  private naming(name: string): PermissionRule[] {
    return this.rules
      .written([this.tool, aliasOf(this.tool)])
      .filter((rule) => rule.pattern === name && isEditable(rule));
  }

  /** A person's deny comes back asking. In a team's file it only goes, so that each teammate's own rules hold. */
  private lift(rule: PermissionRule, context: EditContext): FileEdit[] {
    if (rule.scope === 'project' || isOwn(rule, context)) return [takingBack(rule, context)];
    return [...(rule.form === 'permissions' ? [takingBack(rule, context)] : []), ...this.asking(rule, rule.pattern)];
  }

  /** Asks for this name, where that rule stands. */
  private asking({ file, form, path }: PermissionRule, name: string): FileEdit[] {
    if (form === 'permissions')
      return [{ file, op: 'add', path, value: { action: this.tool, resource: name, effect: 'ask' } }];
    const holdsPatterns = isObject(valueAt(this.config.site.files.json(file).value, ...path));
    return holdsPatterns ? [{ file, op: 'set', path: [...path, name], value: 'ask' }] : [];
  }

  private placements(name: string, block: string[], { scope }: EditContext): CandidateEdit[] {
    const { config, tool } = this;
    const file = fileFor(config, scope);
    const written = valueAt(config.site.files.json(file).value, ...block);
    if (block[0] === 'agents' || (config.major === 2 && Array.isArray(valueAt(written, 'permissions')))) {
      const value = { action: tool, resource: name, effect: 'deny' };
      return [{ edits: [{ file, op: 'add', path: [...block, 'permissions'], value }] }];
    }
    const speltOut = (...keys: string[]): FileEdit[] => {
      const effect = valueAt(written, ...keys);
      return isString(effect) ? [{ file, op: 'expand', path: [...block, ...keys], value: { '*': effect } }] : [];
    };
    const under = (key: string): FileEdit[] => [
      ...speltOut('permission'),
      ...speltOut('permission', key),
      { file, op: 'set', path: [...block, 'permission', key, name], value: 'deny' },
    ];
    const key = valueAt(written, 'permission', tool) === undefined ? keyFor(tool) : tool;
    const aliased: CandidateEdit = {
      edits: under(aliasOf(tool)),
      note: `"${aliasOf(tool)}" stands for ${tool}, so that it is added to other rules for that tool and replaces none.`,
    };
    // Release 1 merges files key by key, and patterns then replace a plain "ask" or "deny". A team may use both releases.
    const isAlone = scope !== 'project' && this.rules.written([tool]).every((rule) => rule.file === file);
    const isSafe =
      isAlone || (scope !== 'project' && config.major === 2) || isObject(valueAt(written, 'permission', key));
    return isSafe ? [{ edits: under(key) }, aliased] : [aliased];
  }
}
