import { PROGRAMS, type Program } from '../../e2e/clients/harness/programs.ts';
import { type Settings, sample } from '../../e2e/clients/sample.ts';
import { REFERENCE_SERVERS } from '../../e2e/support/scratch.ts';
import type { Size } from '../../electron/base/counters/counter.ts';
import type { Measured, MeasuredTool } from '../../electron/clients/kit/measured.ts';
import type { Sent } from '../../electron/clients/kit/verify/request.ts';
import { EXPERIMENTS } from '../../electron/clients/opencode/settings.ts';
import { catalogEntries } from '../../electron/clients/opencode/verify-request.ts';
import { WIRES } from '../../electron/clients/opencode/verify-run.ts';
import { type Findings, type Subject, sortedByName, tryDenials } from './denials.ts';
import { effectBetween, effectsOf } from './effects.ts';
import { withItemsApart } from './opencode-items.ts';
import { definitionsOf, found, sizeOf, subtract } from './size.ts';

/** An id for which OpenCode sends a patch tool in place of `edit` and `write`. */
const PATCHING_MODEL = 'gpt-5';

const PINNED = ['session_move', 'worktree_create', 'worktree_list', 'worktree_remove'].map(
  (name) => `opencode.${name}`,
);

type Definitions = (settings: Settings) => Promise<Map<string, MeasuredTool>>;
type Wording = Pick<Measured, 'prompts' | 'texts' | 'systemPrompt'>;

/** Tries every denial with an ordinary model, then those that concern the patch tool. */
async function tryBothModels(subjectFor: (model?: string) => Subject, except: string[] = []): Promise<Findings> {
  const { tools, prompts } = await tryDenials(subjectFor(), (all) => all.filter((name) => !except.includes(name)));
  const isNew = (name: string): boolean => !tools.has(name);
  const patching = await tryDenials(subjectFor(PATCHING_MODEL), (all) => ['edit', ...all.filter(isNew)]);
  for (const tool of [...patching.tools.values()].filter(({ name }) => isNew(name))) {
    tools.set(tool.name, tool);
    // Both of its names deny the same tool, so both find the same text.
    const prompt = patching.prompts[0];
    if (prompt) prompts.push({ ...prompt, tool: tool.name });
  }
  return { tools, prompts };
}

/** A wire format changes the sizes of definitions, but neither the text nor what a denial does. */
async function forEachWire(
  program: Program,
  tools: Findings['tools'],
  definitions: Definitions,
  wording: Wording,
): Promise<Measured[]> {
  const varying = [...tools.values()].find((tool) => tool.whenOff);
  if (varying) throw new Error(`${varying.name} now changes with a denial, so each wire format needs its own denials.`);

  const measureWire = async (wire: string): Promise<Measured> => {
    const sizes = new Map([...(await definitions({ wire, model: PATCHING_MODEL })), ...(await definitions({ wire }))]);
    const sized = sortedByName(tools.values()).map((tool) => ({ ...tool, ...found(sizes.get(tool.name), tool.name) }));
    return { version: PROGRAMS[program].version, variant: wire, tools: sized, ...wording };
  };
  const variants: Measured[] = [];
  for (const wire of WIRES) variants.push(await measureWire(wire));
  return variants;
}

export async function measureExperiments(wire: string): Promise<Measured['effects']> {
  const bare = await sample('opencode-1', { wire });
  return effectsOf(EXPERIMENTS, async (name) =>
    effectBetween(bare, await sample('opencode-1', { wire, env: { [name]: '1' } })),
  );
}

export async function measureOpenCode1(): Promise<Measured[]> {
  const env = { OPENCODE_ENABLE_EXA: '1' };
  // It declares resources and has no instructions, so it brings in the resource tools and no text.
  const everyTool = { env, servers: { memory: REFERENCE_SERVERS.memory } };
  const builtinsOf = (sent: Sent): Map<string, MeasuredTool> =>
    new Map([...definitionsOf(sent)].filter(([name]) => !name.startsWith('memory_')));

  const { tools, prompts } = await tryBothModels((model) => ({
    send: (deny) => sample('opencode-1', { ...everyTool, model, deny }),
    builtinsOf,
  }));
  const bare = await sample('opencode-1', { env });
  const bareWithPatch = await sample('opencode-1', { env, model: PATCHING_MODEL });
  const withoutServers = new Set([...bare.tools, ...bareWithPatch.tools].map(({ name }) => name));
  for (const tool of tools.values()) if (!withoutServers.has(tool.name)) tool.forResources = true;

  const definitions: Definitions = async (settings) =>
    builtinsOf(await sample('opencode-1', { ...everyTool, ...settings }));
  const wording = { prompts, texts: {}, systemPrompt: restOf(bare, prompts) };
  const variants = await forEachWire('opencode-1', tools, definitions, wording);
  for (const measured of variants) measured.effects = await measureExperiments(measured.variant);
  return withItemsApart(1, variants);
}

/** The text of a request without the prompts of the tools that it has. */
function restOf(sent: Sent, prompts: Measured['prompts']): Size {
  const sentWith = prompts.filter(({ tool }) => sent.tools.some(({ name }) => name === tool));
  return subtract(sizeOf(sent.text), ...sentWith);
}

/** The text of a request without its catalog's namespace headings and entries. */
export function aroundCatalog({ text }: Sent): Size {
  const headings = text.match(/^- \S+ \(\d+ tools?[,)].*\n/gm) ?? [];
  const entries = catalogEntries(text).map(({ line }) => line);
  return subtract(sizeOf(text), ...[...headings, ...entries].map(sizeOf));
}

/** A catalog entry stands in for its tool, whose own size shows only once `execute` is denied. */
function builtinsOfVersion2(sent: Sent): Map<string, MeasuredTool> {
  const tools = definitionsOf(sent);
  for (const { path, line } of catalogEntries(sent.text)) {
    const name = path.replace('.', '_');
    const entry = { ...sizeOf(line), path, pinned: PINNED.includes(path) };
    tools.set(name, { name, tokens: 0, chars: 0, deferred: true, line: entry });
  }
  return tools;
}

export async function measureOpenCode2(): Promise<Measured[]> {
  const { tools, prompts } = await tryBothModels(
    (model) => ({
      send: (deny) => sample('opencode-2', { model, deny }),
      builtinsOf: builtinsOfVersion2,
      proseOf: aroundCatalog,
    }),
    ['execute'],
  );

  const complete = await sample('opencode-2');
  const direct = await sample('opencode-2', { deny: ['execute'] });
  const { filesystem, memory } = REFERENCE_SERVERS;
  const partial = await sample('opencode-2', { servers: { filesystem, memory } });
  found(/ shown\)/.exec(partial.text), 'partial catalog');
  // One of the catalog's tools answers only to the rule for edits.
  const emptying = ['opencode_*', 'edit'];
  const empty = await sample('opencode-2', { deny: emptying });
  const emptyDirect = await sample('opencode-2', { deny: [...emptying, 'execute'] });
  const texts = {
    catalogComplete: subtract(aroundCatalog(complete), sizeOf(direct.text)),
    catalogPartial: subtract(aroundCatalog(partial), sizeOf(direct.text)),
    catalogEmpty: subtract(sizeOf(empty.text), sizeOf(emptyDirect.text)),
    namespaceSuffix: sizeOf(found(/(?<=^- opencode \(\d+ tools\)).+/m.exec(complete.text), 'opencode namespace')[0]),
  };

  const definitions: Definitions = async (settings) => {
    const byDefault = definitionsOf(await sample('opencode-2', settings));
    if (settings.model) return byDefault;
    return new Map([...definitionsOf(await sample('opencode-2', { ...settings, deny: ['execute'] })), ...byDefault]);
  };
  const wording = { prompts, texts, systemPrompt: restOf(direct, prompts) };
  return withItemsApart(2, await forEachWire('opencode-2', tools, definitions, wording));
}
