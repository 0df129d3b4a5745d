// What Claude Code ships as items, and its wording around a person's. All of it leaves the measured system prompt.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import type { Configuration } from '../../e2e/clients/configure.ts';
import { captureIn, type Settings } from '../../e2e/clients/sample.ts';
import { makeScratch } from '../../e2e/support/scratch.ts';
import type { Size } from '../../electron/base/counters/counter.ts';
import type { ClaudeMeasured, ShippedSkill } from '../../electron/clients/claude-code/measured.ts';
import type { Measured } from '../../electron/clients/kit/measured.ts';
import type { Sent } from '../../electron/clients/kit/verify/request.ts';
import { found, sizeOf, subtract } from './size.ts';

export type Send = (configuration: Configuration & Settings) => Promise<Sent>;
type Named = Size & { name: string };

const STYLES = ['Concise', 'Explanatory', 'Learning', 'Proactive'];
const SETTINGS = 'home/.claude/settings.json';
export const MEMORY_FOLDER = '/scratch/home/.claude/projects/-scratch-project/memory';
const SKILLS = /^The following skills are available.*\n\n((?:.+\n)+?)(?=\n|<\/system-reminder>)/m;
const SUBAGENTS = /^Available agent types.*\n((?:.+\n)+)/m;

/** A description may run over several lines. */
function linesIn({ text }: Sent, listing: RegExp): ShippedSkill[] {
  const lines = listing.exec(text)?.[1]?.split(/^(?=- )/m) ?? [];
  return lines.map((line) => {
    const breaks = line.trimEnd().split('\n').length - 1;
    const name = found(/^- ([\w-]+)/.exec(line)?.[1], 'name in a listing');
    return { name, ...sizeOf(line), ...(breaks > 0 && { breaks }) };
  });
}

function reminderWith({ text }: Sent, words: string): string {
  const reminders = text.match(/<system-reminder>\n.*?<\/system-reminder>\n/gs) ?? [];
  return found(
    reminders.find((reminder) => reminder.includes(words)),
    `reminder with "${words}"`,
  );
}

/** The same in every variant: which skills give their description up to a full listing, and which a feature takes away. */
export async function measureSkillTraits(
  send: Send,
  features: Record<string, Record<string, string>>,
): Promise<Map<string, Pick<ShippedSkill, 'yields' | 'leavesWith'>>> {
  const squeezed = linesIn(await send({ env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: '1' } }), SKILLS);
  const left = new Map<string, string[]>();
  for (const [feature, env] of Object.entries(features))
    left.set(
      feature,
      linesIn(await send({ env }), SKILLS).map(({ name }) => name),
    );
  return new Map(
    squeezed.map(({ name, chars }) => {
      const leavesWith = [...left].filter(([, names]) => !names.includes(name)).map(([feature]) => feature);
      return [
        name,
        { ...(chars === `- ${name}\n`.length && { yields: true }), ...(leavesWith.length > 0 && { leavesWith }) },
      ];
    }),
  );
}

/** The same in every variant. */
export async function measureFileTexts(send: Send): Promise<Record<string, Size>> {
  const owners = {
    managed: 'system/claude-code/CLAUDE.md',
    user: 'home/.claude/CLAUDE.md',
    project: 'project/CLAUDE.md',
    local: 'project/CLAUDE.local.md',
  };
  const files = {
    ...Object.fromEntries(Object.entries(owners).map(([owner, file]) => [file, `For ${owner}.`])),
    [SETTINGS]: { autoMemoryDirectory: '~/notes' },
    'home/notes/MEMORY.md': 'A note.\n'.repeat(201),
  };
  const sent = await send({ files });
  const [instructions, memory] = [reminderWith(sent, 'For local.'), reminderWith(sent, '> A note.')];
  const entries = Object.keys(owners).map((owner) => {
    const [entry, label = ''] = found(
      new RegExp(`^Contents of \\S+( .*\n\n)For ${owner}\\.\n+`, 'm').exec(instructions),
      `${owner} file`,
    );
    return { entry, text: [`${owner}File`, sizeOf(label)] as const };
  });
  const quoted = '> A note.\n'.repeat(200);
  const cut = found(memory.split(quoted)[1], 'cut memory').replace('</system-reminder>\n', '');
  return {
    ...Object.fromEntries(entries.map(({ text }) => text)),
    filesFrame: subtract(sizeOf(instructions), ...entries.map(({ entry }) => sizeOf(entry))),
    memoryFrame: subtract(sizeOf(memory), ...[quoted, cut, '/scratch/home/notes/MEMORY.md'].map(sizeOf)),
    memoryCut: sizeOf(cut),
  };
}

const styled = (header: string): Configuration => ({
  files: {
    [SETTINGS]: { outputStyle: 'Probe' },
    'home/.claude/output-styles/Probe.md': `---\n${header}\n---\nBe brief.`,
  },
});

/** The same in both sessions. */
export async function measureStyles(send: Send): Promise<{ styles: Named[]; texts: Record<string, Size> }> {
  const textOf = async (configuration: Configuration): Promise<Size> => sizeOf((await send(configuration)).text);
  const [plain, keeping] = [await textOf({}), await textOf(styled('keep-coding-instructions: true'))];
  const styles: Named[] = [];
  for (const name of STYLES)
    styles.push({ name, ...subtract(await textOf({ files: { [SETTINGS]: { outputStyle: name } } }), plain) });
  const styleFrame = subtract(keeping, plain, ...[' Probe', 'Probe\nBe brief.\n'].map(sizeOf));
  return { styles, texts: { styleFrame, styleDisplaces: subtract(await textOf(styled('name: Probe')), keeping) } };
}

/** The lines that a linked worktree adds, the same in every variant. */
export async function measureWorktree(): Promise<Size> {
  const scratch = makeScratch();
  try {
    const project = path.join(scratch.root, 'linked');
    const git = (...args: string[]): unknown => execFileSync('git', args, { cwd: scratch.project, env: scratch.env });
    git('-c', 'user.name=a', '-c', 'user.email=a@b', 'commit', '-q', '--allow-empty', '-m', 'Start');
    git('worktree', 'add', '-q', project);
    const { text } = await captureIn({ ...scratch, project }, 'claude-code', { session: 'headless' });
    return sizeOf(found(text.match(/^ - .*\bworktrees?\b.*\n/gm), 'line on a worktree').join(''));
  } finally {
    scratch.remove();
  }
}

/** What the system prompt loses to a main agent's own. `forgetful` is the request without auto memory. */
export async function measureMainAgent(send: Send, forgetful: Sent): Promise<Size> {
  const files = {
    [SETTINGS]: { agent: 'probe', autoMemoryEnabled: false },
    'home/.claude/agents/probe.md': '---\nname: probe\ndescription: Probe\n---\nBe brief.',
  };
  const own = ['Be brief.\n', '- probe: Probe (Tools: All tools)\n'].map(sizeOf);
  return subtract(sizeOf((await send({ files })).text), sizeOf(forgetful.text), ...own);
}

export interface CommonItems {
  traits: Awaited<ReturnType<typeof measureSkillTraits>>;
  styles: Named[];
  texts: Record<string, Size>;
}

export async function withItems(measured: Measured, send: Send, common: CommonItems): Promise<ClaudeMeasured> {
  const bare = await send({});
  const forgetful = await send({ files: { [SETTINGS]: { autoMemoryEnabled: false } } });
  const skills = linesIn(bare, SKILLS).map((line): ShippedSkill => ({ ...line, ...common.traits.get(line.name) }));
  const subagents = linesIn(bare, SUBAGENTS);
  const promptOf = (name: string): Size =>
    found(
      measured.prompts.find(({ tool }) => tool === name),
      `text for ${name}`,
    );
  const gitStatus = sizeOf(reminderWith(bare, '# gitStatus'));
  const memory = subtract(sizeOf(bare.text), sizeOf(forgetful.text));
  const itemsLostWith = (feature: string): Size[] =>
    feature === 'no-git-instructions' ? [gitStatus] : skills.filter(({ leavesWith }) => leavesWith?.includes(feature));
  const effects = Object.entries(measured.effects ?? {}).map(([feature, effect]) => {
    const regained = subtract({ tokens: 0, chars: 0 }, ...itemsLostWith(feature));
    return [feature, effect && { ...effect, prompt: subtract(effect.prompt, regained) }];
  });
  return {
    ...measured,
    prompts: measured.prompts.filter(({ tool }) => tool !== 'Agent' && tool !== 'Skill'),
    texts: {
      ...measured.texts,
      ...common.texts,
      skillsFrame: subtract(promptOf('Skill'), ...skills),
      subagentsFrame: subtract(promptOf('Agent'), ...subagents),
      memorySection: subtract(memory, sizeOf(MEMORY_FOLDER)),
      gitStatus,
      agentDisplaces: await measureMainAgent(send, forgetful),
    },
    systemPrompt: subtract(measured.systemPrompt, memory, gitStatus),
    effects: Object.fromEntries(effects),
    skills,
    subagents,
    styles: common.styles,
  };
}
