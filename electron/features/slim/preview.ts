import { type Draft, emptyDraft } from '../../../shared/changes/draft.ts';
import { selectionOf } from '../../../shared/changes/selection.ts';
import { type SlimChange, type SlimEdits, settingsOf } from '../../../shared/changes/slim.ts';
import { formatCount, formatList, formatPercent, formatTokens } from '../../../shared/inventory/format.ts';
import type { Inventory, Tool } from '../../../shared/inventory/inventory.ts';
import { hidesNames, SLIM_MODES, type SlimMode, type SlimSettings } from '../../../shared/inventory/slim-settings.ts';
import { asPresented } from '../../../shared/inventory/wrappers.ts';
import type { SlimChoice, SlimPlacement, SlimPreview } from '../../../shared/slim.ts';
import { weigh } from '../../../shared/totals/totals.ts';
import { TareError } from '../../base/errors.ts';
import { obstacleTo } from '../../clients/kit/slim/rewrite.ts';
import { whyNameStays } from '../../engine/changes/kept-names.ts';
import { gatewaySettings, slimNotes } from '../../engine/changes/slim.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import { wokenServers } from '../../engine/write/causes.ts';
import { figureBetween } from '../../engine/write/figure.ts';
import type { Side } from '../../engine/write/side.ts';
import type { RawTool } from '../../mcp/protocol/listing.ts';
import { descriptionOf } from '../../mcp/protocol/mcp-tools.ts';
import { domainsOf } from '../../slim/domains.ts';
import { whyOwnName } from '../../slim/wrapping.ts';
import { slimmedBy, WORTH, worthiestOf } from './modes.ts';

const PRICES: Record<SlimMode, Pick<SlimChoice, 'extraRounds' | 'price'>> = {
  off: { extraRounds: [0, 0], price: 'No extra round.' },
  trim: { extraRounds: [0, 0], price: 'No extra round.' },
  brief: { extraRounds: [0, 1], price: "One extra round where the model needs a tool's whole definition." },
  group: { extraRounds: [0, 1], price: "One extra round where the model needs an operation's whole schema." },
  search: { extraRounds: [1, 2], price: 'One extra round to find an operation, and another if the search misses.' },
};

function placementsOf(
  priced: PricedReading,
  server: string,
  chosen: SlimSettings,
  [edited, unedited]: Inventory[],
): SlimPlacement[] {
  const listed = priced.listings.get(server)?.tools ?? [];
  const domains = domainsOf(listed, gatewaySettings(priced, server, { ...chosen, mode: 'group' }));
  const whyKept = whyNameStays({ ...priced, client: priced.target.client }, server);
  const byName = (inventory?: Inventory): Map<string, Tool> =>
    new Map(inventory?.tools.filter((tool) => tool.server === server).map((tool) => [tool.name, tool]));
  const [tools, plain] = [byName(edited), byName(unedited)];
  const reasonFor = (tool: RawTool): string => {
    if (chosen.unwrapped.includes(tool.name)) return 'unwrapped';
    return whyKept(tool.name) ?? whyOwnName(tool)?.toLowerCase() ?? 'it fits no group';
  };
  return listed.map((raw): SlimPlacement => {
    const { name } = raw;
    const { enabled = false, inside, tokens } = tools.get(name) ?? {};
    const wraps = hidesNames(chosen.mode);
    return {
      name,
      inside: (enabled && inside) || null,
      domain: domains.get(name) ?? '',
      enabled,
      keptWhole: wraps && enabled && !inside ? reasonFor(raw) : null,
      description: priced.maskListed(descriptionOf(raw)),
      tokens: tokens ?? 0,
      tokensUnedited: plain.get(name)?.tokens ?? 0,
    };
  });
}

/** The request with one server in a mode. `unedited` has the server's own descriptions. */
interface Trial extends Side {
  change: SlimChange;
  unedited: Inventory;
}

async function trialOf(engine: Engine, priced: PricedReading, draft: Draft, change: SlimChange): Promise<Trial> {
  const { name, settings } = change;
  const { inventory } = await slimmedBy(engine, priced, draft, [change]);
  const plain = { ...change, settings: { ...settings, descriptions: [] } };
  const unedited =
    settings.descriptions.length === 0 ? inventory : (await slimmedBy(engine, priced, draft, [plain])).inventory;
  // A server that is off shows what it would take.
  const weighing = weigh(inventory, selectionOf(inventory, [{ kind: 'server', name, enabled: true }]));
  return { change, inventory, unedited, weighing };
}

function choiceOf(priced: PricedReading, trial: Trial, unslimmed: Trial): SlimChoice {
  const { change, inventory, unedited, weighing } = trial;
  const { name: server, settings: chosen } = change;
  const { mode } = chosen;
  const { shares, totals } = weighing;
  const { saving, caveat, causes } = figureBetween([change], unslimmed, trial);
  const given = asPresented(inventory).tools.filter((tool) => tool.server === server && tool.enabled && !tool.dropped);
  const placements = placementsOf(priced, server, chosen, [inventory, unedited]);
  const named = placements.filter(({ keptWhole }) => keptWhole && keptWhole !== 'unwrapped').map(({ name }) => name);
  const cut = given.filter((tool) => tool.wraps && tool.cut);
  return {
    mode,
    share: shares.get(server) ?? { upfront: 0, loaded: 0 },
    totals,
    saving,
    tools: given.length,
    ...PRICES[
      placements.some(({ inside }) => inside)
        ? mode
        : mode !== 'off' && mode !== 'trim' && given.some(({ wraps }) => wraps)
          ? 'brief'
          : 'off'
    ],
    notes: [
      ...causes,
      ...(caveat === null ? [] : [caveat]),
      ...slimNotes(priced, server, chosen),
      ...(named.length > 0
        ? [`Under ${named.length === 1 ? 'its own name' : 'their own names'}, as in brief: ${formatList(named)}.`]
        : []),
      ...cut.map(({ name, cut: how }) => `The client shortens ${name}: ${how}. Move some of its operations elsewhere.`),
    ],
    placements,
  };
}

function recommendation(choices: SlimChoice[], wakesCopy: boolean): Pick<SlimPreview, 'recommended' | 'reason'> {
  const [none] = choices.filter(({ mode }) => mode === 'off');
  const worthiest = worthiestOf(
    choices
      .filter(({ saving }) => saving !== null)
      .map(({ mode, totals, share }) => ({ mode, total: totals.upfront, share: share.upfront })),
  );
  const best = choices.find(({ mode }) => mode === worthiest);
  if (!none || !best) return { recommended: null, reason: '' };
  const saved = none.totals.upfront - best.totals.upfront;
  if (best !== none) {
    const part = formatPercent(saved, none.share.upfront);
    return {
      recommended: best.mode,
      reason: `It saves ${formatTokens(saved)} in every request, ${part} of this server. ${best.price}`,
    };
  }
  if (wakesCopy) return { recommended: null, reason: 'Neither trim nor brief pays while a copy of it is then loaded.' };
  const cause =
    none.share.upfront * 2 < none.share.loaded
      ? 'this client already defers these tools'
      : `trim would save under ${formatCount(WORTH.trim.tokens)} tokens or a tenth of the server, and brief too little for its extra round`;
  return { recommended: null, reason: `Neither trim nor brief pays here: ${cause}.` };
}

export async function previewSlim(
  engine: Engine,
  priced: PricedReading,
  server: string,
  edits: SlimEdits,
  draft: Draft = emptyDraft(priced.inventory),
): Promise<SlimPreview> {
  if (!priced.listings.has(server))
    throw new TareError('unmeasured', `The tools of ${server} are not known. Connect it first.`);
  const trialIn = (mode: SlimMode): Promise<Trial> =>
    trialOf(engine, priced, draft, { kind: 'slim', name: server, settings: settingsOf(mode, edits) });
  const unslimmed = await trialIn('off');
  const trials: Trial[] = [];
  for (const mode of SLIM_MODES) trials.push(mode === 'off' ? unslimmed : await trialIn(mode));
  const choices = trials.map((trial) => choiceOf(priced, trial, unslimmed));
  const wakesCopy = trials.some(({ inventory }) => wokenServers(unslimmed.inventory, inventory).length > 0);
  const obstacle = obstacleTo(priced, server);
  return {
    server,
    choices,
    ...recommendation(choices, wakesCopy),
    obstacle: obstacle && `Cannot slim ${server}: ${obstacle}`,
  };
}
