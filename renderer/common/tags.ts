import { formatShort, formatTokens, plainLine } from '../../shared/inventory/format.ts';
import type { Rule, Tool } from '../../shared/inventory/inventory.ts';
import type { Item } from '../../shared/inventory/items.ts';
import { baseName } from '../../shared/inventory/paths.ts';
import type { Tone } from '../parts/controls.tsx';
import type { ToolState } from '../state/drafted-inventory.ts';
import type { ItemState } from '../state/item-state.ts';
import { isFoundBySearch } from '../state/wrappers.ts';

export interface LineTag {
  label: string;
  tone: Tone;
  /** The whole reason, for the tooltip and the tool's dialog. */
  reason: string;
  /** The rule that the reason names. */
  rule?: Rule;
}

const tag = (label: string, reason: string, tone: Tone = 'plain'): LineTag => ({
  label: plainLine(label),
  reason: plainLine(reason),
  tone,
});

const pendingTag = (on: boolean, follows: boolean): LineTag =>
  tag(
    `${on ? 'on' : 'off'} after Apply`,
    follows ? 'It follows another switch in the draft.' : 'Nothing is written until you apply the draft.',
    'accent',
  );

const offTag = (rule: Rule): LineTag => ({
  ...tag(`off in ${baseName(rule.file)}`, `Switched off by ${rule.text} in ${rule.file}.`),
  rule,
});

function switchTag(tool: Tool, state: ToolState): LineTag | null {
  if (state.serverOff) return tag('server off', 'Its server is switched off.');
  if (state.pending) return pendingTag(state.on, state.follows);
  return state.on || !tool.offBy ? null : offTag(tool.offBy);
}

function refusalTag({ refusedBy: rule }: Tool, state: ToolState): LineTag | null {
  if (!rule || !state.on) return null;
  const reason = `It is still sent, but ${rule.text} in ${rule.file} has every call refused.`;
  return { ...tag(`refused in ${baseName(rule.file)}`, reason, 'warning'), rule };
}

function catalogTag(tool: Tool, state: ToolState): LineTag | null {
  if (!state.sent || !tool.deferred?.catalog || state.form === 'whole') return null;
  return state.form === 'line'
    ? tag('in the catalog', 'Its line is in every request.', 'strong')
    : tag('not listed', 'The catalog has no room for its line. The model can still find it by searching.');
}

function slimTag(tool: Tool): LineTag | null {
  if (!tool.inside) return null;
  const reason = isFoundBySearch(tool)
    ? `Slim leaves it out of the request. The model finds it by search, and calls it through ${tool.inside}.`
    : `Slim gives it one line in ${tool.inside}, and the model calls it through that tool.`;
  return tag(isFoundBySearch(tool) ? 'slim' : `in ${tool.inside}`, reason);
}

function growthTag({ server }: Tool, { offAdds }: ToolState): LineTag | null {
  if (offAdds === 0) return null;
  const why =
    server === null
      ? 'Its rule, or what takes its place, costs more than it does.'
      : 'In auto mode every deny rule is listed in the request, and that costs more than this tool does. Switching its whole server off needs no rule.';
  return tag(`off adds ~${formatShort(offAdds)}`, `Switching it off adds ${formatTokens(offAdds)}. ${why}`);
}

export function tagsOf(tool: Tool, state: ToolState): LineTag[] {
  const tags = [
    switchTag(tool, state),
    refusalTag(tool, state),
    slimTag(tool),
    catalogTag(tool, state),
    state.unmet && tool.needs ? tag(tool.needs.why, 'The client does not send it as things stand.') : null,
    tool.dropped ? tag('dropped', tool.dropped, 'danger') : null,
    tool.cut ? tag('cut', tool.cut, 'warning') : null,
    tool.fixed ? tag('fixed', tool.fixed) : null,
    tool.guessed ? tag('guessed', 'The server does not say what it does, so Tare went by its name.') : null,
    growthTag(tool, state),
  ];
  return tags.filter((entry) => entry !== null);
}

export function tagsOfItem({ offBy, later }: Item, state: ItemState): LineTag[] {
  const { enabled, pending, parentOff, reduced, upfront } = state;
  const tags = [
    pending ? pendingTag(enabled, parentOff) : offBy && offTag(offBy),
    reduced && tag(reduced, 'The request has less than its whole text.', 'warning'),
    enabled && later && upfront === 0 && !reduced && tag(`loads ${later}`, 'Until then it is in no total.'),
  ];
  return tags.flatMap((entry) => entry || []);
}
