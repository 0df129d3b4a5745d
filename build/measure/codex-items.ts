// The sizes of Codex's wording around skills, roles, plugins and memories.

import { stringify } from 'smol-toml';
import { listingServer } from '../../e2e/clients/configure.ts';
import { captureIn } from '../../e2e/clients/sample.ts';
import { markdown } from '../../e2e/support/claude-items.ts';
import { makeScratch } from '../../e2e/support/scratch.ts';
import { memoized } from '../../electron/base/collections.ts';
import type { Size } from '../../electron/base/counters/counter.ts';
import { inJson, itemsOf, stringsOf, valueAt } from '../../electron/base/json.ts';
import type { ListingFrame, Shipped } from '../../electron/clients/codex/items/shipped.ts';
import { OTHER_MODEL, WINDOWS } from '../../electron/clients/codex/models.ts';
import type { Turn } from '../../electron/features/verify/job.ts';
import { found, sizeOf, subtract } from './size.ts';

const PLUGIN = 'home/.codex/plugins/cache/shop/kit';
const MEMORIES = '/scratch/home/.codex/memories';
const [SUMMARY, MODEL, EFFORT] = ['v1 remembered', 'gpt-5.5', 'xhigh'];
const LOCKS = {
  model: { model: MODEL },
  effort: { model_reasoning_effort: EFFORT },
  both: { model: MODEL, model_reasoning_effort: EFFORT },
};
const SKILL_LINE = /^- (\S+): (.*?) ?\(file: .*\n/gm;
const ROOT_LINE = /^- `r\d+` = .*\n/gm;

async function send(model: string, config: object, files: Record<string, string | object> = {}): Promise<Turn> {
  const scratch = makeScratch();
  try {
    for (const [file, contents] of Object.entries(files)) scratch.write(file, contents);
    scratch.write('home/.codex/config.toml', stringify({ ...config, plugins: { 'kit@shop': {} } }));
    return await captureIn(scratch, 'codex', { model, session: 'headless', flags: ['-c', 'features.plugins=true'] });
  } finally {
    scratch.remove();
  }
}

const blockOf = ({ text }: Turn, tag: string): string | undefined =>
  new RegExp(`^<${tag}>\n[^]*?</${tag}>\n`, 'm').exec(text)?.[0];

const listingOf = (turn: Turn): string => found(blockOf(turn, 'skills_instructions'), 'listing of skills');

function frameOf(turn: Turn, aliased: boolean): ListingFrame {
  const listing = listingOf(turn);
  found(listing.includes('### Skill roots\n') === aliased || null, 'listing in the expected form');
  const frame = listing.replace(SKILL_LINE, '').replace(ROOT_LINE, '');
  const lead = found(/\n[\s\S]*?### Available skills\n/.exec(frame), 'heading of the skills')[0];
  return { ...sizeOf(frame), lead: Buffer.byteLength(lead) };
}

/** A folder with a long name makes the table of folders too large for a small budget. */
function withoutAliases(model: string, config: object): Promise<Turn> {
  const root = `${PLUGIN}/${'1'.repeat(200)}`;
  const skills = ['a', 'b'].map((name) => [`${root}/skills/${name}/SKILL.md`, markdown('description: Helps.')]);
  const files = { [`${root}/.codex-plugin/plugin.json`]: { name: 'kit' }, ...Object.fromEntries(skills) };
  return send(model, { ...config, skills: { max_context_tokens: 40 } }, files);
}

async function skillsOf(model: string, bare: Turn): Promise<Pick<Shipped, 'skills' | 'frames'>> {
  const config = { features: { omit_skill_descriptions: false } };
  const described = await send(model, config);
  return {
    skills: [...listingOf(described).matchAll(SKILL_LINE)].map(([, name = '', text = '']) => ({
      name,
      ...sizeOf(text),
    })),
    frames: {
      described: { aliased: frameOf(described, true), absolute: frameOf(await withoutAliases(model, config), false) },
      bare: { aliased: frameOf(bare, true), absolute: frameOf(await withoutAliases(model, {}), false) },
    },
  };
}

function rolesOf({ tools }: Turn): Shipped['roles'] {
  const tool = tools.find(({ name }) => name.endsWith('__spawn_agent'));
  if (!tool) return undefined;
  const parameter = valueAt(JSON.parse(tool.json), 'parameters', 'properties', 'agent_type');
  const listed = [...String(valueAt(parameter, 'description')).matchAll(/\n(\w+): \{\n[\s\S]*?\n\}/g)];
  const roles = new Map(listed.map(([text, name = '']) => [name, text]));
  const lockOf = (name: string): Size => {
    const sentence = found(/\n- .*/.exec(roles.get(name) ?? ''), "role's fixed settings")[0];
    return subtract(sizeOf(inJson(sentence)), ...[MODEL, EFFORT].filter((one) => sentence.includes(one)).map(sizeOf));
  };
  const without = sizeOf(tool.json.replace(`"agent_type":${JSON.stringify(parameter)},`, ''));
  return {
    tool: tool.name,
    frame: subtract(sizeOf(tool.json), without, ...[...roles.values()].map((text) => sizeOf(inJson(text)))),
    builtin: [...roles].flatMap(([name, text]) => (name in LOCKS ? [] : [{ name, ...sizeOf(inJson(text)) }])),
    locks: { model: lockOf('model'), effort: lockOf('effort'), both: lockOf('both') },
  };
}

/** One role for each sentence on fixed settings, a memory, and a plugin that adds no skill. */
function sendEveryKind(model: string): Promise<Turn> {
  const [command, ...args] = listingServer({ tools: [] });
  const roles = Object.entries(LOCKS).map(([name, locks]) => [
    `home/.codex/agents/${name}.toml`,
    stringify({ name, description: 'Helps.', developer_instructions: 'Help.', ...locks }),
  ]);
  const files = {
    ...Object.fromEntries(roles),
    'home/.codex/memories/memory_summary.md': SUMMARY,
    [`${PLUGIN}/local/.codex-plugin/plugin.json`]: { name: 'kit' },
    [`${PLUGIN}/local/.mcp.json`]: { mcpServers: { empty: { command, args } } },
  };
  return send(model, { features: { memories: true } }, files);
}

function textsOf({ requests: [body] }: Turn): string[] {
  const parts = itemsOf(body?.input).flatMap((message) => itemsOf(valueAt(message, 'content')));
  return stringsOf([body?.instructions, ...parts.map((part) => valueAt(part, 'text'))]).filter(Boolean);
}

/** It is the same with every model. */
async function permissionsIn(sandbox: string): Promise<Shipped['permissions']['read-only']> {
  const sizeUnder = async (policy: string): Promise<Size> => {
    const turn = await send(OTHER_MODEL, { sandbox_mode: sandbox, approval_policy: policy });
    return sizeOf(
      ['permissions instructions', 'environment_context'].map((tag) => found(blockOf(turn, tag), tag)).join(''),
    );
  };
  return { asks: await sizeUnder('on-request'), never: await sizeUnder('never') };
}

export async function measureCodexItems(): Promise<Shipped[]> {
  const permissions = {
    'read-only': await permissionsIn('read-only'),
    'workspace-write': await permissionsIn('workspace-write'),
    'danger-full-access': await permissionsIn('danger-full-access'),
  };
  const variants = new Map<string, Shipped>();
  // Models that word the listing alike share the runs that show its other forms.
  const firstWith = new Map<string, [string, Turn]>();
  const skillsWith = memoized((listing: string) => skillsOf(...found(firstWith.get(listing), 'listing')));
  for (const model of [...Object.keys(WINDOWS), OTHER_MODEL]) {
    const turn = await sendEveryKind(model);
    const [listing, note] = [listingOf(turn), blockOf(turn, 'plugins_instructions')];
    if (!firstWith.has(listing)) firstWith.set(listing, [model, turn]);
    const texts = textsOf(turn);
    const memory = found(
      texts.find((text) => text.includes(SUMMARY)),
      'memory',
    );
    const around = memory.replace(SUMMARY, '').split(/\/[\w/-]+\/home\/\.codex\/memories/);
    const paths = around.slice(1).map(() => sizeOf(MEMORIES));
    const sizes = {
      basePrompt: sizeOf(found(texts[0], 'system prompt')),
      bundledListing: sizeOf(listing),
      permissions,
      ...(await skillsWith(listing)),
      pluginNote: note === undefined ? undefined : sizeOf(note),
      memories: { ...subtract(sizeOf(around.join(MEMORIES)), ...paths), paths: paths.length },
      roles: rolesOf(turn),
    };
    const key = JSON.stringify(sizes);
    variants.set(key, { variant: `${variants.get(key)?.variant ?? ''} ${model}`.trim(), ...sizes });
  }
  return [...variants.values()];
}
