import { clientLimitWarning } from '../../../shared/budget/budget.ts';
import { weighSaved } from '../../../shared/changes/selection.ts';
import type { Inventory, Server, Tool } from '../../../shared/inventory/inventory.ts';
import { type Item, itemWithId } from '../../../shared/inventory/items.ts';
import { toolsOf } from '../../../shared/inventory/tool-index.ts';
import { asPresented } from '../../../shared/inventory/wrappers.ts';
import { figuresOfItem } from '../../../shared/totals/items.ts';
import type { Totals } from '../../../shared/totals/totals.ts';
import { lookupCost, type Weighing } from '../../../shared/totals/totals.ts';
import type { LaterTokens } from '../../engine/read/item-texts.ts';
import { leftToWorkIn } from './request.ts';

export const cautionJson = (inventory: Inventory, weighing: Weighing): object => ({
  unverified: inventory.unverified ?? false,
  limitWarning: clientLimitWarning(inventory, weighing),
});

/** Where only the tools are counted, the request is unknown. */
export const totalsJson = ({ unverified }: Pick<Inventory, 'unverified'>, totals: Totals): object =>
  unverified ? { ...totals, request: null } : totals;

/** For anything that has the totals before and after a change. */
export const sidesJson = (
  inventory: Pick<Inventory, 'unverified'>,
  { before, after }: Record<'before' | 'after', Totals>,
): object => ({
  before: totalsJson(inventory, before),
  after: totalsJson(inventory, after),
});

function itemJson(inventory: Inventory, weighing: Weighing, item: Item, laterTokens?: LaterTokens): object {
  const { kind, name, summary, source, offBy, fixed, reduced, later, inTool, seenAt } = item;
  return {
    kind,
    name,
    summary,
    ...figuresOfItem(inventory, weighing, item),
    parent: itemWithId(inventory, item.parent ?? '')?.name ?? null,
    file: source?.file ?? null,
    scope: source?.scope ?? null,
    offBy,
    fixed,
    reduced,
    later,
    laterTokens: laterTokens?.get(item.id),
    inTool,
    seenAt: seenAt && new Date(seenAt).toISOString(),
  };
}

export function reportJson(inventory: Inventory, later?: LaterTokens): object {
  const weighing = weighSaved(inventory);
  const { totals, figures } = weighing;
  const toolJson = (tool: Tool): object => {
    const { name, wireName, summary, row, guessed, autonomy, offBy, refusedBy, dropped, cut } = tool;
    const { sent, unmet, tokens, upfront } = figures(tool);
    const notSent = dropped ?? (unmet ? tool.needs?.why : undefined);
    return {
      name,
      wireName,
      summary,
      row,
      guessed,
      enabled: sent,
      tokens,
      upfront,
      autonomy,
      offBy,
      refusedBy,
      notSent,
      cut,
      lookup: tool.lookup,
      inside: tool.inside,
    };
  };
  const { lastSession } = inventory;
  const presented = asPresented(inventory);
  const wrapperJson = ({ name, wireName, tokens }: Tool): object => ({ name, wireName, tokens });
  const serverJson = (server: Server): object => {
    const { name, command, measuredAt, error, update, signIn, slim } = server;
    return {
      name,
      state: server.state,
      enabled: server.enabled,
      offBy: server.offBy,
      source: server.source,
      shadows: server.shadows,
      command,
      measuredAt: measuredAt === null ? null : new Date(measuredAt).toISOString(),
      ...(server.elsewhere && { measuredIn: server.elsewhere.project }),
      ...(error && { error: [`${command}: ${error.message}`, ...error.stderr].join('\n'), errorCode: error.code }),
      warnings: server.warnings,
      newTools: server.newTools,
      arrived: server.arrived,
      update: update && { ...update, at: new Date(update.at).toISOString() },
      ...(signIn && { signIn: { keptIn: signIn.keptIn, problem: signIn.problem } }),
      ...(slim && {
        slim: {
          ...slim,
          wrappers: toolsOf(presented, name)
            .filter(({ wraps }) => wraps)
            .map(wrapperJson),
        },
      }),
      tools: toolsOf(inventory, name).map(toolJson),
    };
  };
  return {
    client: inventory.client.id,
    clientVersion: inventory.client.version || null,
    ...cautionJson(inventory, weighing),
    project: inventory.project,
    session: inventory.session,
    model: inventory.model.id,
    window: inventory.model.window,
    counter: inventory.counter.id,
    estimate: inventory.counter.estimate,
    range: inventory.counter.range?.map((factor) => Math.round(totals.upfront * factor)) ?? null,
    loading: inventory.loading,
    lookup: lookupCost(inventory, weighing),
    totals: totalsJson(inventory, totals),
    left: leftToWorkIn(inventory, totals),
    systemPrompt: inventory.systemPrompt,
    lastSession: lastSession ? { ...lastSession, at: new Date(lastSession.at).toISOString() } : null,
    problems: inventory.problems,
    servers: inventory.servers.map(serverJson),
    builtins: inventory.unverified ? null : toolsOf(inventory, null).map(toolJson),
    items: inventory.unverified ? null : inventory.items.map((item) => itemJson(inventory, weighing, item, later)),
  };
}
