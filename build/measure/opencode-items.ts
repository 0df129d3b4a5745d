// The wording that OpenCode ships for its items and its families of models, as sizes.
import { sample } from '../../e2e/clients/sample.ts';
import type { Size } from '../../electron/base/counters/counter.ts';
import type { Measured } from '../../electron/clients/kit/measured.ts';
import type { Sent } from '../../electron/clients/kit/verify/request.ts';
import type { Major } from '../../electron/clients/opencode/locations.ts';
import { ANY_MODEL, FAMILIES } from '../../electron/clients/opencode/prompt-families.ts';
import { found, sizeOf, subtract } from './size.ts';

type Texts = Record<string, Size>;

const SKILL = /^ {2}<skill>\n {4}<\w+>(.+?)<.*?<\/skill>\n/gms;
/** As it stands in the JSON of a definition. */
const SUBAGENT = /(?<=\\n)- (general|explore): .*?(?=\\n|","(?:parameters|input_schema))/g;
const OWN_PROMPT = 'Help.';

const TOOLS = { 1: 'task', 2: 'subagent' };

const send = (major: Major, config: object = {}, model?: string): Promise<Sent> =>
  sample(`opencode-${major}`, { model, files: { 'project/opencode.json': config } });

const launcherIn = ({ tools }: Sent, major: Major): string =>
  found(
    tools.find(({ name }) => name === TOOLS[major]),
    'tool that starts a subagent',
  ).json;

const denying = (names: string[]): object => Object.fromEntries(names.map((name) => [name, 'deny']));

/** Each family's prompt, without the advice on single built-ins. */
async function promptsOf(major: Major, plain: Sent): Promise<Texts> {
  const own = await send(major, { agent: { build: { prompt: OWN_PROMPT } } });
  const rest = subtract(sizeOf(own.text), sizeOf(`${OWN_PROMPT}\n`));
  const unadvised = major === 1 ? plain : await send(major, { permission: denying(['edit', 'shell']) });
  const head = (sent: Sent): string[] => sent.text.slice(0, sent.text.indexOf('<env>')).split('\n');
  const advice = head(plain).filter((line) => !head(unadvised).includes(line) && /\b(?:shell|edit) /.test(line));
  const texts: Texts = {};
  for (const family of [ANY_MODEL, ...FAMILIES[major]]) {
    const { text } = family === ANY_MODEL ? plain : await send(major, {}, family.sample);
    const lines = text.replaceAll(family.sample, ANY_MODEL.sample).split('\n');
    const kept = lines.filter((line) => !advice.includes(line));
    if (major === 2 && kept.length < lines.length !== !!family.advises)
      throw new Error(`The ${family.name} prompt has gained or lost its advice on built-ins. Mend "advises".`);
    texts[`prompt:${family.name}`] = subtract(sizeOf(kept.join('\n')), rest);
  }
  return texts;
}

async function textsOf(major: Major): Promise<{ texts: Texts; inLauncher: Size }> {
  const plain = await send(major);
  const skills = [...plain.text.matchAll(SKILL)].map(([entry, name = '']) => ({ name, size: sizeOf(entry) }));
  const subagents = [...launcherIn(plain, major).matchAll(SUBAGENT)].map(([line, name = '']) => ({
    name,
    size: sizeOf(`${line}\\n`),
  }));
  const namesOf = (items: { name: string }[]): object => denying(items.map(({ name }) => name));
  const emptied = await send(major, { permission: { skill: namesOf(skills), task: namesOf(subagents) } });
  const unlisted = await send(major, { permission: { skill: 'deny' } });
  const referring = await send(major, { references: { here: { path: '.', description: 'Here.' } } });
  const reference = found(/ {2}<reference>.*<\/reference>\n/s.exec(referring.text), 'reference')[0];
  const undescribed = await send(major, { agent: { a: { mode: 'subagent' } } });
  const planning = await send(major, { default_agent: 'plan', agent: { plan: { permission: { edit: 'allow' } } } });
  const beyond = (sent: Sent, other: Sent, ...parts: Size[]): Size =>
    subtract(sizeOf(sent.text), sizeOf(other.text), ...parts);
  const inLauncher = subtract(sizeOf(launcherIn(plain, major)), sizeOf(launcherIn(emptied, major)));
  const texts = {
    ...(await promptsOf(major, plain)),
    planReminder: beyond(planning, plain),
    ...Object.fromEntries(skills.map(({ name, size }) => [`skill:${name}`, size])),
    aroundSkills: beyond(plain, unlisted, ...skills.map(({ size }) => size)),
    noSkills: beyond(emptied, unlisted),
    ...Object.fromEntries(subagents.map(({ name, size }) => [`subagent:${name}`, size])),
    aroundSubagents: subtract(inLauncher, ...subagents.map(({ size }) => size)),
    undescribed: sizeOf(found(/(?<=\\n- a:).*?\\n/.exec(launcherIn(undescribed, major)), 'bare subagent')[0]),
    aroundReferences: beyond(referring, plain, sizeOf(reference)),
  };
  return { texts, inLauncher };
}

/** Moves what Tare counts by itself out of the system prompt and the built-ins, and into `texts`. */
export async function withItemsApart(major: Major, variants: Measured[]): Promise<Measured[]> {
  const { texts, inLauncher } = await textsOf(major);
  return variants.map((measured) => ({
    ...measured,
    tools: measured.tools.map((tool) =>
      tool.name === TOOLS[major] ? { ...tool, ...subtract(tool, inLauncher) } : tool,
    ),
    prompts: measured.prompts.filter(({ tool }) => tool !== 'skill'),
    texts: { ...measured.texts, ...texts },
    systemPrompt: subtract(measured.systemPrompt, found(texts[`prompt:${ANY_MODEL.name}`], 'prompt')),
  }));
}
