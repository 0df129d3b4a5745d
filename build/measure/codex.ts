import { stringify } from 'smol-toml';
import { listingServer } from '../../e2e/clients/configure.ts';
import { PROGRAMS } from '../../e2e/clients/harness/programs.ts';
import { sample } from '../../e2e/clients/sample.ts';
import type { Size } from '../../electron/base/counters/counter.ts';
import { SWITCHES } from '../../electron/clients/codex/builtins.ts';
import { OTHER_MODEL, WINDOWS } from '../../electron/clients/codex/models.ts';
import { DEFERRED_LIST } from '../../electron/clients/codex/price.ts';
import { type CodexSent, readCodexRequest } from '../../electron/clients/codex/verify-request.ts';
import type { Measured } from '../../electron/clients/kit/measured.ts';
import { sortedByName } from './denials.ts';
import { definitionsOf, found, sizeOf, subtract } from './size.ts';

const ALL_OFF = SWITCHES.map(({ path, values }) => `${path.join('.')} = ${JSON.stringify(values.off)}\n`).join('');

/** With no tools, it brings in the resource tools and nothing else. */
function emptyServer(): string {
  const [command, ...args] = listingServer({ tools: [] });
  return stringify({ mcp_servers: { empty: { command, args } } });
}

async function send(model: string, config: string): Promise<CodexSent> {
  const turn = await sample('codex', { model, files: { 'home/.codex/config.toml': config } });
  return { ...turn, frames: readCodexRequest(found(turn.requests[0], 'body')).frames };
}

export async function measureCodexModel(model: string): Promise<Measured> {
  const full = await send(model, emptyServer());
  const least = definitionsOf(await send(model, ALL_OFF + emptyServer()));
  const bare = definitionsOf(await send(model, ''));
  const tools = [...definitionsOf(full).values()].map((tool) => ({
    ...tool,
    ...(!bare.has(tool.name) && { forResources: true }),
    ...(least.has(tool.name) && { fixed: true }),
  }));
  // A namespace can have a frame both in the list of tools and in the description of `exec`.
  const namespaces = [...new Set(full.frames.map(({ name }) => name))].filter((namespace) =>
    tools.some(({ name }) => name.startsWith(`${namespace}__`)),
  );
  const frames = namespaces.map((namespace): [string, Size] => [
    namespace,
    sizeOf(full.frames.flatMap(({ name, json }) => (name === namespace ? [json] : [])).join('\n')),
  ]);
  const list = /<tools>\n[\s\S]*?<\/tools>/.exec(full.text)?.[0];
  return {
    version: PROGRAMS.codex.version,
    variant: model,
    tools: sortedByName(tools),
    prompts: [],
    texts: Object.fromEntries([...frames, ...(list ? [[DEFERRED_LIST, sizeOf(list)]] : [])]),
    systemPrompt: subtract(sizeOf(full.text), ...frames.map(([, size]) => size)),
  };
}

export async function measureCodex(): Promise<Measured[]> {
  const variants = new Map<string, Measured>();
  for (const model of [...Object.keys(WINDOWS), OTHER_MODEL]) {
    const measured = await measureCodexModel(model);
    const key = JSON.stringify({ ...measured, variant: '' });
    const same = variants.get(key);
    variants.set(key, same ? { ...same, variant: `${same.variant} ${model}` } : measured);
  }
  return [...variants.values()];
}
