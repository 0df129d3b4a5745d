import { listingServer } from '../../e2e/clients/configure.ts';
import { PROGRAMS } from '../../e2e/clients/harness/programs.ts';
import { type Settings, sample } from '../../e2e/clients/sample.ts';
import { REFERENCE_SERVERS } from '../../e2e/support/scratch.ts';
import type { Size } from '../../electron/base/counters/counter.ts';
import { FEATURES } from '../../electron/clients/claude-code/features.ts';
import type { ClaudeMeasured } from '../../electron/clients/claude-code/measured.ts';
import { variantName } from '../../electron/clients/claude-code/models.ts';
import type { Measured, MeasuredEffect, MeasuredTool } from '../../electron/clients/kit/measured.ts';
import type { Sent } from '../../electron/clients/kit/verify/request.ts';
import { SESSIONS, type SessionKind } from '../../shared/inventory/inventory.ts';
import {
  measureFileTexts,
  measureSkillTraits,
  measureStyles,
  measureWorktree,
  type Send,
  withItems,
} from './claude-items.ts';
import { sortedByName, tryDenials } from './denials.ts';
import { effectBetween } from './effects.ts';
import { definitionsOf, found, sizeOf, subtract } from './size.ts';

/** The model that stands for each variant. */
export const CLAUDE_MODELS = { current: undefined, legacy: 'claude-sonnet-4-5' };

/** It declares resources and has no instructions, so it brings in the resource tools and no text. */
const servers = { memory: REFERENCE_SERVERS.memory };

/** Auto mode lists deny rules, which must not pass for the effect of one. It is measured as a setting. */
export const inMode = (mode: 'default' | 'auto'): Settings => ({ flags: ['--permission-mode', mode] });

const deferredIn = ({ lines }: Sent): string[] => lines.map(({ name }) => name);

function builtinsOf(sent: Sent): Map<string, MeasuredTool> {
  return new Map([...definitionsOf(sent)].filter(([name]) => !name.startsWith('mcp__')));
}

/** `plain` is the size of the text with no server. */
async function measureServerTexts(send: Send, plain: Size): Promise<Record<string, Size>> {
  const instructions = 'Read before you write.';
  const instructed = await send({ servers: { probe: listingServer({ tools: [], instructions }) } });

  const rejected = { name: 'rejected', inputSchema: { type: 'object', properties: { 'a b': { type: 'string' } } } };
  const noticed = await send({ servers: { probe: listingServer({ tools: [rejected] }) } });
  const line = found(/^- "rejected" \(MCP server.*\n/m.exec(noticed.text), 'line on an excluded tool')[0];

  return {
    instructionsHeading: subtract(sizeOf(instructed.text), plain, sizeOf(`## probe\n${instructions}\n\n`)),
    unavailableNotice: subtract(sizeOf(noticed.text), plain, sizeOf(line)),
  };
}

function effectOn(before: Sent, after: Sent): MeasuredEffect {
  const effect = effectBetween(before, after, { builtinsOf });
  const added = effect.adds?.[0]?.name;
  if (added) throw new Error(`A setting adds ${added}, and only those that remove or reword can be measured.`);
  return effect;
}

async function measureEffects(send: Send, bare: Sent): Promise<Measured['effects']> {
  const effects: Measured['effects'] = { 'auto-mode': effectOn(bare, await send(inMode('auto'))) };
  for (const [name, { variables }] of Object.entries(FEATURES))
    effects[name] = effectOn(bare, await send({ env: variables }));
  return effects;
}

/** The wording around the rules that auto mode lists. The default model stands for all that have that mode. */
async function measureRuleTexts(): Promise<Record<string, Size>> {
  const sizeWith = async (settings: object): Promise<Size> => {
    const files = { 'home/.claude/settings.json': settings };
    return sizeOf((await sample('claude-code', { files, session: 'headless', ...inMode('auto') })).text);
  };
  const line = sizeOf('- Probe\n');
  const [deny, hard] = [{ permissions: { deny: ['Probe'] } }, { autoMode: { hard_deny: ['Probe'] } }];
  const [none, denied, hardDenied] = [await sizeWith({}), await sizeWith(deny), await sizeWith(hard)];
  const both = await sizeWith({ ...deny, ...hard });
  const deniedRules = subtract(both, hardDenied, line);
  return {
    rulesHeading: subtract(denied, none, deniedRules, line),
    deniedRules,
    hardRules: subtract(both, denied, line),
    softRules: subtract(await sizeWith({ ...deny, autoMode: { soft_deny: ['Probe'] } }), denied, line),
  };
}

const senderFor =
  (model: string | undefined, session: SessionKind): Send =>
  (configuration) =>
    sample('claude-code', { ...inMode('default'), ...configuration, model, session });

async function measureVariant(family: string, model: string | undefined, session: SessionKind): Promise<Measured> {
  const searching = senderFor(model, session);
  const eager: Send = (configuration) =>
    searching({ ...configuration, env: { ...configuration.env, ENABLE_TOOL_SEARCH: 'false' } });

  const { tools, prompts } = await tryDenials({ send: (deny) => eager({ servers, deny }), builtinsOf });
  const bare = await eager({});
  const withoutServers = builtinsOf(bare);
  const byDefault = await searching({ servers });
  const deferred = new Set(deferredIn(byDefault));
  for (const tool of tools.values()) {
    const listed = tool.replaces ? deferredIn(await searching({ deny: [tool.replaces] })) : deferred;
    if ([...listed].includes(tool.name)) tool.deferred = true;
    const line = byDefault.lines.find(({ name }) => name === tool.name)?.text;
    if (line && line !== `${tool.name}\n`) tool.listing = sizeOf(line);
    if (!tool.replaces && !withoutServers.has(tool.name)) tool.forResources = true;
  }
  for (const [name, tool] of builtinsOf(byDefault)) {
    if (tools.has(name)) continue;
    const stays = builtinsOf(await searching({ deny: [name] })).has(name);
    tools.set(name, { ...tool, forSearch: true, ...(stays && { fixed: true }) });
  }

  const plain = sizeOf(bare.text);
  const names = byDefault.lines.map(({ text }) => sizeOf(text));
  return {
    version: PROGRAMS['claude-code'].version,
    variant: variantName(family, session),
    tools: sortedByName(tools.values()),
    prompts,
    texts: {
      deferredHeading: subtract(sizeOf(byDefault.text), plain, ...names),
      ...(await measureServerTexts(eager, plain)),
    },
    systemPrompt: subtract(plain, ...prompts),
    effects: await measureEffects(eager, bare),
  };
}

/** Takes the items out of variants that were measured whole. */
export async function measureItems(variants: Measured[]): Promise<ClaudeMeasured[]> {
  const send = senderFor(undefined, 'headless');
  const hiding = Object.entries(FEATURES).filter(([name]) => (variants[0]?.effects?.[name]?.prompt.chars ?? 0) < 0);
  const [traits, fileTexts, worktree] = await Promise.all([
    measureSkillTraits(send, Object.fromEntries(hiding.map(([name, { variables }]) => [name, variables]))),
    measureFileTexts(send),
    measureWorktree(),
  ]);
  const families = Object.entries(CLAUDE_MODELS).map(async ([family, model]) => {
    const { styles, texts } = await measureStyles(senderFor(model, 'headless'));
    const common = { traits, styles, texts: { ...fileTexts, worktree, ...texts } };
    return Promise.all(
      SESSIONS.toReversed().map((session) => {
        const whole = variants.find(({ variant }) => variant === variantName(family, session));
        return withItems(found(whole, 'such variant'), senderFor(model, session), common);
      }),
    );
  });
  return (await Promise.all(families)).flat();
}

export async function measureClaudeCode(): Promise<Measured[]> {
  const ruleTexts = await measureRuleTexts();
  const variants: Measured[] = [];
  for (const [family, model] of Object.entries(CLAUDE_MODELS))
    variants.push(
      ...(await Promise.all(SESSIONS.toReversed().map((session) => measureVariant(family, model, session)))),
    );
  return measureItems(variants.map((measured) => ({ ...measured, texts: { ...measured.texts, ...ruleTexts } })));
}
