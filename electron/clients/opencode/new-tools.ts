import type { NewToolsChange } from '../../../shared/changes/new-tools.ts';
import type { ToolRef } from '../../../shared/inventory/inventory.ts';
import type { CandidateEdit, EditContext, Setup } from '../kit/client.ts';
import { anyToolOf } from '../kit/rules/candidates.ts';
import type { RuleEditor } from './rule-editor.ts';
import { type Rules, ruleName, wildcardOf } from './rules.ts';

/** New tools are kept off by a deny of `server_*`, followed by an exception for each tool that is on. */
export function newToolsCandidates(
  { name, enabled }: NewToolsChange,
  rules: Rules,
  editor: RuleEditor,
  context: EditContext,
): CandidateEdit[] {
  const [wildcard, future] = [wildcardOf(name), anyToolOf(name)];
  if (!rules.verdict(future).offBy === enabled) return [{ edits: [] }];
  const tools = context.tools.filter((tool) => tool.server === name);
  const stateOf = (reading: Pick<Setup, 'verdict'>, tool: ToolRef): string => {
    const { offBy, autonomy } = reading.verdict(tool);
    return offBy ? 'off' : autonomy;
  };
  const works = (after: Setup): boolean =>
    (stateOf(after, future) !== 'off') === enabled &&
    tools.every((tool) => stateOf(after, tool) === stateOf(rules, tool));
  // The user's file holds in other projects too, where this project's denies do not.
  const isDenied = (tool: ToolRef): boolean => {
    const { offBy } = rules.verdict(tool);
    return offBy !== null && (context.scope === 'project' || offBy.scope !== 'project');
  };
  const [on = [], off = []] = [false, true].map((denied) =>
    tools.filter((tool) => isDenied(tool) === denied).map(ruleName),
  );
  if (!enabled)
    return [{ edits: [...editor.denyLast(wildcard), ...on.flatMap((tool) => editor.restateLast(tool))], works }];
  const underWildcard = off.filter((tool) => editor.dependsOn(tool, wildcard));
  const keptOff = underWildcard.flatMap((tool) => editor.denyLast(tool));
  const exceptions = on.flatMap((tool) => editor.releaseExceptions(tool));
  return editor
    .lift(wildcard, (after) => stateOf(after, future) === 'asks')
    .flatMap((candidate) =>
      [exceptions, []].map((released) => ({
        ...candidate,
        edits: [...candidate.edits, ...released, ...keptOff],
        works: (after: Setup) => works(after) && (candidate.works?.(after) ?? true),
      })),
    );
}
