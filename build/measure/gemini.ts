import { listingServer } from '../../e2e/clients/configure.ts';
import { PROGRAMS } from '../../e2e/clients/harness/programs.ts';
import { sample } from '../../e2e/clients/sample.ts';
import { REFERENCE_SERVERS } from '../../e2e/support/scratch.ts';
import type { Size } from '../../electron/base/counters/counter.ts';
import { OTHER_NAMES } from '../../electron/clients/gemini/builtins.ts';
import { VARIATIONS } from '../../electron/clients/gemini/settings.ts';
import { instructionsOf } from '../../electron/clients/gemini/wire.ts';
import { merged } from '../../electron/clients/kit/config/layers.ts';
import type { Measured, MeasuredTool } from '../../electron/clients/kit/measured.ts';
import { configWith } from '../../electron/clients/kit/pricing/effects.ts';
import type { Sent } from '../../electron/clients/kit/verify/request.ts';
import type { SessionKind } from '../../shared/inventory/inventory.ts';
import { sortedByName, tryDenials } from './denials.ts';
import { effectBetween, effectsOf } from './effects.ts';
import { withoutItems } from './gemini-items.ts';
import { definitionsOf, sizeOf, subtract } from './size.ts';

/** A model for each variant of the built-ins. */
const MODELS = { 'gemini-3': 'gemini-3.8-flash', legacy: 'gemini-2.5-pro' };
const INSTRUCTIONS = 'Take notes.';

export const entriesFor = (servers: Record<string, string[]>): Record<string, object> =>
  Object.fromEntries(Object.entries(servers).map(([name, [command, ...args]]) => [name, { command, args }]));

interface Trial {
  deny?: string[];
  servers?: Record<string, string[]>;
  session?: SessionKind;
  variations?: string[];
  more?: object;
  /** In Gemini CLI's own folder. */
  own?: Record<string, string>;
}

/** The first request, by default of an interactive session. */
function send(
  model: string,
  { deny = [], servers = {}, session, variations = [], more, own = {} }: Trial = {},
): Promise<Sent> {
  const settings = {
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
    // The npm package brings no ripgrep, and one on this machine would change grep_search.
    tools: { useRipgrep: false, exclude: deny.flatMap((name) => OTHER_NAMES.get(name) ?? name) },
    mcpServers: entriesFor(servers),
  };
  const all = {
    ...own,
    'settings.json': JSON.stringify([settings, configWith(variations, VARIATIONS), more].reduce(merged, {})),
  };
  const files = Object.fromEntries(Object.entries(all).map(([name, text]) => [`home/.gemini/${name}`, text]));
  return sample('gemini', { model, session, files, env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' } });
}

const proseOf = ({ text }: Sent): Size => sizeOf(text.replace(/(?<=Today's date is ).*?\d{4}/, 'Monday'));

export async function measureGeminiEffects(model: string): Promise<Measured['effects']> {
  const bare = await send(model);
  // Skills are items, and leave as such.
  const keys = Object.keys(VARIATIONS).filter((key) => key !== 'skills.enabled');
  return effectsOf(['headless', ...keys], async (name) => {
    const sent = await send(model, name === 'headless' ? { session: name } : { variations: [name] });
    return effectBetween(bare, sent, { proseOf });
  });
}

export const measureGeminiItems = (whole: Measured, model: string): Promise<Measured> =>
  withoutItems(whole, (more, own) => send(model, { more, own }), proseOf);

async function measureVariant(variant: string, model: string): Promise<Measured> {
  const bare = await send(model);
  const { tools, prompts } = await tryDenials({
    send: (deny) => (deny.length === 0 ? Promise.resolve(bare) : send(model, { deny })),
    builtinsOf: definitionsOf,
    proseOf,
  });
  const notes = listingServer({ tools: [], instructions: INSTRUCTIONS });
  // Only a headless run waits for the servers' instructions.
  const served = await send(model, { servers: { memory: REFERENCE_SERVERS.memory, notes }, session: 'headless' });
  const unserved = await send(model, { session: 'headless' });
  const forResources = [...definitionsOf(served).values()]
    .filter(({ name }) => !tools.has(name) && !name.startsWith('mcp_'))
    .map((tool): MeasuredTool => ({ ...tool, forResources: true }));
  const instructionsHeading = subtract(
    proseOf(served),
    proseOf(unserved),
    sizeOf(instructionsOf('notes', INSTRUCTIONS)),
  );
  const whole = {
    version: PROGRAMS.gemini.version,
    variant,
    tools: sortedByName([...tools.values(), ...forResources]),
    prompts,
    texts: { instructionsHeading },
    systemPrompt: subtract(proseOf(bare), ...prompts),
    effects: await measureGeminiEffects(model),
  };
  return measureGeminiItems(whole, model);
}

export async function measureGemini(): Promise<Measured[]> {
  const measured: Measured[] = [];
  for (const [variant, model] of Object.entries(MODELS)) measured.push(await measureVariant(variant, model));
  return measured;
}
