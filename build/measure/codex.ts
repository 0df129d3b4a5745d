import { stringify } from 'smol-toml';
import { listingServer } from '../../e2e/clients/configure.ts';
import { PROGRAMS } from '../../e2e/clients/harness/programs.ts';
import { captureIn } from '../../e2e/clients/sample.ts';
import { makeScratch } from '../../e2e/support/scratch.ts';
import type { Size } from '../../electron/base/counters/counter.ts';
import { AGENTS, type BuiltinSwitch, SWITCHES } from '../../electron/clients/codex/builtins.ts';
import { OTHER_MODEL, WINDOWS } from '../../electron/clients/codex/models.ts';
import { DEFERRED_LIST } from '../../electron/clients/codex/price.ts';
import { VARIATIONS } from '../../electron/clients/codex/settings.ts';
import { type CodexSent, readCodexRequest } from '../../electron/clients/codex/verify-request.ts';
import type { Measured } from '../../electron/clients/kit/measured.ts';
import { configWith } from '../../electron/clients/kit/pricing/effects.ts';
import type { SessionKind } from '../../shared/inventory/inventory.ts';
import { sortedByName } from './denials.ts';
import { effectBetween, effectsOf } from './effects.ts';
import { definitionsOf, found, sizeOf, subtract } from './size.ts';

const offBy = ({ path, values }: BuiltinSwitch): string => `${path.join('.')} = ${JSON.stringify(values.off)}\n`;
const ALL_OFF = SWITCHES.map(offBy).join('');

/** With no tools, it brings in the resource tools and nothing else. */
function emptyServer(): string {
  const [command, ...args] = listingServer({ tools: [] });
  return stringify({ mcp_servers: { empty: { command, args } } });
}

async function send(model: string, config: string, session: SessionKind = 'headless'): Promise<CodexSent> {
  const scratch = makeScratch();
  try {
    // An interactive session would ask.
    const trust = session === 'interactive' && { projects: { [scratch.project]: { trust_level: 'trusted' } } };
    scratch.write('home/.codex/config.toml', config + stringify({ ...trust }));
    const turn = await captureIn(scratch, 'codex', { model, session });
    return { ...turn, frames: readCodexRequest(found(turn.requests[0], 'body')).frames };
  } finally {
    scratch.remove();
  }
}

/** A namespace can have a frame both in the list of tools and in the description of `exec`. */
function framesOf({ frames, tools }: CodexSent): [string, Size][] {
  return [...new Set(frames.map(({ name }) => name))]
    .filter((namespace) => tools.some(({ name }) => name.startsWith(`${namespace}__`)))
    .map((namespace) => [
      namespace,
      sizeOf(frames.flatMap(({ name, json }) => (name === namespace ? [json] : [])).join('\n')),
    ]);
}

const proseOf = (sent: CodexSent): Size => subtract(sizeOf(sent.text), ...framesOf(sent).map(([, size]) => size));

function textsOf(sent: CodexSent): Measured['texts'] {
  const list = /<tools>\n[\s\S]*?<\/tools>/.exec(sent.text)?.[0];
  return Object.fromEntries([...framesOf(sent), ...(list ? [[DEFERRED_LIST, sizeOf(list)]] : [])]);
}

/** The headless session, with no setting. */
export async function measureCodexModel(model: string): Promise<Measured> {
  const full = await send(model, emptyServer());
  const least = definitionsOf(await send(model, ALL_OFF + emptyServer()));
  const bare = definitionsOf(await send(model, ''));
  const tools = [...definitionsOf(full).values()].map((tool) => ({
    ...tool,
    ...(!bare.has(tool.name) && { forResources: true }),
    ...(least.has(tool.name) && { fixed: true }),
  }));
  return {
    version: PROGRAMS.codex.version,
    variant: model,
    tools: sortedByName(tools),
    prompts: [],
    texts: textsOf(full),
    systemPrompt: proseOf(full),
  };
}

/** Adds the prompt that leaves with the subagents, and what the interactive session and each setting change. */
async function withSettings(measured: Measured): Promise<Measured> {
  const { variant: model, tools, texts } = measured;
  const bare = await send(model, '');
  const effects = await effectsOf(['interactive', ...Object.keys(VARIATIONS)], async (name) => {
    const config = name === 'interactive' ? '' : stringify(configWith([name], VARIATIONS));
    const sent = await send(model, config, name === 'interactive' ? name : 'headless');
    const { adds, ...effect } = effectBetween(bare, sent, { proseOf });
    const changed = Object.entries(textsOf(sent)).filter(([key, size]) => size?.chars !== texts[key]?.chars);
    return {
      ...effect,
      adds: adds
        ?.filter((added) => !tools.some((tool) => tool.name === added.name))
        .map((added) => (SWITCHES.some((lever) => lever.tools.test(added.name)) ? added : { ...added, fixed: true })),
      ...(changed.length > 0 && { texts: Object.fromEntries(changed) }),
    };
  });
  const tool = tools.find(({ name }) => AGENTS.tools.test(name))?.name;
  const gone = subtract(proseOf(bare), proseOf(await send(model, offBy(AGENTS))));
  const prompts = tool && gone.chars !== 0 ? [{ tool, ...gone }] : [];
  return { ...measured, prompts, systemPrompt: subtract(measured.systemPrompt, ...prompts), effects };
}

export async function measureCodex(): Promise<Measured[]> {
  const variants = new Map<string, Measured>();
  for (const model of [...Object.keys(WINDOWS), OTHER_MODEL]) {
    const measured = await withSettings(await measureCodexModel(model));
    const key = JSON.stringify({ ...measured, variant: '' });
    const same = variants.get(key);
    variants.set(key, same ? { ...same, variant: `${same.variant} ${model}` } : measured);
  }
  return [...variants.values()];
}
