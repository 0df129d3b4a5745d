import type { AutonomyChange } from '../../../shared/changes/autonomy.ts';
import type { CandidateEdit, EditContext, FileEdit } from '../kit/client.ts';
import { isEditable } from '../kit/rules/candidates.ts';
import { type Config, settingsFile } from './config.ts';
import { type PermissionRule, type Rules, wireName } from './rules.ts';

/** An ask beats an allow, so asking takes one rule, and running takes every ask out of the way. */
export function autonomyCandidates(
  change: AutonomyChange,
  config: Config,
  rules: Rules,
  { scope, ownershipOf }: EditContext,
): CandidateEdit[] {
  const name = wireName(change);
  const add = (list: string): FileEdit => ({
    file: settingsFile(config, scope),
    op: 'add',
    path: ['permissions', list],
    value: name,
  });
  const drop = (list: string, { file, text }: PermissionRule): FileEdit => ({
    file,
    op: 'drop',
    path: ['permissions', list],
    value: text,
  });
  const naming = (list: 'ask' | 'allow'): PermissionRule[] =>
    rules[list].matching(change).filter(({ pattern }) => pattern === name);

  if (change.autonomy === 'asks') {
    const own = naming('allow').filter(
      (rule) => rule.scope === scope && ownershipOf(rule.file).item(['permissions', 'allow'], rule.text),
    );
    const dropped = own.map((rule) => drop('allow', rule));
    return [{ edits: dropped }, { edits: [...dropped, add('ask')] }];
  }
  const asks = naming('ask').filter(isEditable);
  const dropped = asks.map((rule) => drop('ask', rule));
  return [dropped, [...dropped, add('allow')]].map((edits) => ({ edits, touches: asks }));
}
