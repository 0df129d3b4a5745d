import type { Hints } from '../../../shared/base/rows.ts';
import type { Autonomy, Inventory, Rule, ToolRef } from '../../../shared/inventory/inventory.ts';
import type { Verdict } from '../kit/client.ts';
import { type Layer, setting } from '../kit/config/layers.ts';
import { namesIn } from '../kit/rules/rule-index.ts';
import { type BuiltinSwitch, switchesOf } from './builtins.ts';
import { entryPath, ruleAt } from './config.ts';
import { loadingModeOf, measuredFor, modelOf } from './models.ts';

export const DENIED = 'disabled_tools';
export const ALLOWED = 'enabled_tools';

export function listIn(layers: readonly Layer[], server: string, key: string): ReadonlySet<string> | undefined {
  const list = setting(layers, ...entryPath(server, key));
  return list === undefined ? undefined : namesIn(list);
}

export const approvalPath = (server: string, tool: string): string[] =>
  entryPath(server, 'tools', tool, 'approval_mode');

export const neverAsks = (layers: readonly Layer[]): boolean => setting(layers, 'approval_policy') === 'never';

const hasFullAccess = (layers: readonly Layer[]): boolean =>
  neverAsks(layers) && setting(layers, 'sandbox_mode') === 'danger-full-access';

export function modeOf(layers: readonly Layer[]): Inventory['mode'] {
  if (hasFullAccess(layers)) return { name: 'full access', note: 'Every tool runs without asking.' };
  const otherwise = neverAsks(layers) ? 'is refused, since Codex never asks' : 'asks first';
  return {
    name: neverAsks(layers) ? 'never' : 'on-request',
    note: `Built-ins run within the sandbox. An MCP tool with no rule runs if its server calls it harmless, and otherwise ${otherwise}.`,
  };
}

const isHarmless = (hints: Hints): boolean =>
  hints.destructiveHint !== true &&
  (hints.readOnlyHint === true || (hints.destructiveHint === false && hints.openWorldHint === false));

function autonomyOf(layers: readonly Layer[], server: string, name: string): Pick<Verdict, 'autonomy' | 'byHints'> {
  const mode =
    setting(layers, ...approvalPath(server, name)) ??
    setting(layers, ...entryPath(server, 'default_tools_approval_mode'));
  if (mode === 'approve' || hasFullAccess(layers)) return { autonomy: 'runs' };
  const autonomy: Autonomy = neverAsks(layers) ? 'refused' : 'asks';
  if (mode === 'prompt') return { autonomy };
  const runs = (hints: Hints): boolean => (mode === 'writes' ? hints.readOnlyHint === true : isHarmless(hints));
  return { autonomy, byHints: (hints) => (runs(hints) ? 'runs' : autonomy) };
}

export const builtinSwitches = (layers: readonly Layer[], name: string): BuiltinSwitch[] =>
  switchesOf(name, loadingModeOf(measuredFor(modelOf(layers).configured)));

/** The one that has the built-in off, else the one that Tare would write. */
export function decidingSwitch(layers: readonly Layer[], name: string): BuiltinSwitch | undefined {
  const levers = builtinSwitches(layers, name);
  return levers.find(({ path, values }) => setting(layers, ...path) === values.off) ?? levers[0];
}

function builtinVerdict(layers: readonly Layer[], name: string): Verdict {
  const lever = decidingSwitch(layers, name);
  const rule = lever ? ruleAt(layers, lever.path) : null;
  const off = lever && setting(layers, ...lever.path) === lever.values.off;
  return { offBy: off ? rule : null, onBy: off ? null : rule, autonomy: 'runs' };
}

/** Both lists take a tool's own name, with no wildcards, and the deny list wins. */
export function verdictOf(layers: readonly Layer[], { server, name }: ToolRef): Verdict {
  if (server === null) return builtinVerdict(layers, name);
  const rule = (key: string, words: string): Rule | null =>
    ruleAt(layers, entryPath(server, key), `${words} ${JSON.stringify(name)}`);
  const denied = listIn(layers, server, DENIED)?.has(name);
  const leftOut = listIn(layers, server, ALLOWED)?.has(name) === false;
  return {
    offBy: denied ? rule(DENIED, 'with') : leftOut ? rule(ALLOWED, 'without') : null,
    onBy: rule(DENIED, 'without'),
    ...autonomyOf(layers, server, name),
  };
}
