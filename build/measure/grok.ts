import { stringify } from 'smol-toml';
import { listingServer } from '../../e2e/clients/configure.ts';
import { PROGRAMS } from '../../e2e/clients/harness/programs.ts';
import { sample } from '../../e2e/clients/sample.ts';
import type { Size } from '../../electron/base/counters/counter.ts';
import type { JsonObject } from '../../electron/base/json.ts';
import { FEATURES, type Feature } from '../../electron/clients/grok/builtins.ts';
import { skillEntry, workspaceRule } from '../../electron/clients/grok/items/wording.ts';
import { BACKENDS, type Variant } from '../../electron/clients/grok/models.ts';
import { VARIATIONS } from '../../electron/clients/grok/settings.ts';
import { mockModel } from '../../electron/clients/grok/verify-copy.ts';
import { failureLine, serverLine } from '../../electron/clients/grok/wire.ts';
import { merged, nested } from '../../electron/clients/kit/config/layers.ts';
import type { Measured, MeasuredTool } from '../../electron/clients/kit/measured.ts';
import { configWith } from '../../electron/clients/kit/pricing/effects.ts';
import type { Sent } from '../../electron/clients/kit/verify/request.ts';
import type { SessionKind } from '../../shared/inventory/inventory.ts';
import { sortedByName } from './denials.ts';
import { effectBetween, effectsOf } from './effects.ts';
import { definitionsOf, found, sizeOf, subtract } from './size.ts';

/** The part of a user's config that picks a variant. */
export const modelFor = (variant: Variant): JsonObject =>
  variant === 'xai' ? {} : { models: { default: 'own' }, model: { own: mockModel('own', variant) } };

function send(variant: Variant, settings: unknown = {}, session: SessionKind = 'headless'): Promise<Sent> {
  const files = { 'home/.grok/config.toml': stringify(merged(modelFor(variant), settings)) };
  return sample('grok', { session, files });
}

export async function measureGrokEffects(variant: Variant): Promise<Measured['effects']> {
  const base = await send(variant);
  return effectsOf(['interactive', ...Object.keys(VARIATIONS)], async (name) => {
    const sent = await (name === 'interactive'
      ? send(variant, {}, name)
      : send(variant, configWith([name], VARIATIONS)));
    return effectBetween(base, sent, { fixed: true });
  });
}

/** Grok's wording around a project's rules and the skills. */
export async function measureGrokFrames(variant: Variant): Promise<Record<string, Size>> {
  const [rule, skill] = ['project/AGENTS.md', 'home/.grok/skills/notes/SKILL.md'];
  const around = async (file: string, entry: string, settings: object = {}): Promise<Size> => {
    const files = { 'home/.grok/config.toml': stringify(merged(modelFor(variant), settings)), [file]: 'Take notes.' };
    const sent = await sample('grok', { session: 'headless', files, env: { GROK_FOLDER_TRUST: '0' } });
    found(sent.text.includes(entry.trimEnd()) || null, `entry of ${file}`);
    return subtract(sizeOf(sent.text), sizeOf((await send(variant, settings)).text), sizeOf(entry));
  };
  const entry = skillEntry('notes', 'Take notes.', '', `/scratch/${skill}`);
  return {
    aroundWorkspaceRules: await around(rule, workspaceRule(`/scratch/${rule}`, 'Take notes.')),
    aroundSkills: await around(skill, entry),
    aroundSkillsAlone: await around(skill, entry, { workflows: { enabled: false } }),
  };
}

async function measureTexts(variant: Variant, plain: Size): Promise<Record<string, Size>> {
  const serving = (tool: object): Promise<Sent> => {
    const [command, ...args] = listingServer({ tools: [tool] });
    return send(variant, { mcp_servers: { probe: { command, args } } });
  };
  const connected = await serving({ name: 'sound', inputSchema: { type: 'object' } });
  const heading = sizeOf(found(/^MCP server connected:\n/m.exec(connected.text), 'list of servers')[0]);
  const reminder = subtract(sizeOf(connected.text), plain, heading, sizeOf(serverLine('probe', 1, null)));
  const failed = await serving({ name: 'malformed' });
  return {
    ...(await measureGrokFrames(variant)),
    reminder,
    connectedHeading: heading,
    failedHeading: subtract(sizeOf(failed.text), plain, reminder, sizeOf(failureLine('probe'))),
  };
}

/** Moves each feature alone, and notes what that does to the request. */
async function measureVariant(variant: Variant): Promise<Measured> {
  const base = await send(variant);
  const [before, plain] = [definitionsOf(base), sizeOf(base.text)];
  const tools = new Map<string, MeasuredTool>([...before].map(([name, tool]) => [name, { ...tool, fixed: true }]));
  const prompts: Measured['prompts'] = [];
  const moved = ({ path, on, optIn }: Feature): unknown => nested(path, optIn ? on : !on);

  for (const feature of FEATURES) {
    const sent = await send(variant, moved(feature));
    const [after, [off]] = [definitionsOf(sent), feature.tools];
    for (const name of new Set([...before.keys(), ...after.keys()])) {
      const [was, now, tool] = [before.get(name), after.get(name), tools.get(name)];
      if (was && now && tool && was.chars !== now.chars) {
        tool.whenOff = [...(tool.whenOff ?? []), { off, tokens: now.tokens, chars: now.chars }];
      }
      if (!was && now) tools.set(name, feature.tools.includes(name) ? now : { ...now, replaces: off, fixed: true });
      if (tool && !now) Object.assign(tool, feature.tools.includes(name) ? { fixed: undefined } : { leavesWith: off });
    }
    const change = feature.optIn ? subtract(sizeOf(sent.text), plain) : subtract(plain, sizeOf(sent.text));
    if (change.chars !== 0) prompts.push({ tool: off, ...change });
  }
  return {
    version: PROGRAMS.grok.version,
    variant,
    tools: sortedByName(tools.values()),
    prompts,
    texts: await measureTexts(variant, plain),
    systemPrompt: subtract(plain, ...prompts.filter(({ tool }) => before.has(tool))),
    effects: await measureGrokEffects(variant),
  };
}

export async function measureGrok(): Promise<Measured[]> {
  const variants: Measured[] = [];
  for (const variant of ['xai', ...BACKENDS] as const) variants.push(await measureVariant(variant));
  return variants;
}
