import { afterEach, beforeEach, expect, test } from 'vitest';
import { makeScratch, type Scratch } from '../../../../e2e/support/scratch.ts';
import { Workbench } from '../../../../e2e/support/workbench.ts';

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
});
afterEach(() => scratch.remove());

const CODEX = 'home/.codex/config.toml';
const GEMINI = 'home/.gemini/settings.json';
const OPENCODE = 'project/opencode.json';

test.each([
  ['codex', CODEX, 'features.token_budget = true', 'features.token_budget = false', 'features.token_budget'],
  ['codex', CODEX, 'features.deferred_tool_world_state = false', '', 'features.deferred_tool_world_state'],
  ['grok', 'home/.grok/config.toml', 'model.own.agent_type = "hidden"', '', 'model.own.agent_type'],
  [
    'gemini',
    GEMINI,
    { tools: { discoveryCommand: 'hidden' } },
    { hooks: { BeforeModel: [] } },
    'tools.discoveryCommand',
  ],
  ['opencode-2', OPENCODE, { plugins: ['hidden'] }, { plugins: ['-opencode.tool.skill'] }, 'plugins'],
] as const)('%s names a setting that it does not price, and not its value', async (program, file, set, usual, key) => {
  const noticesWith = async (contents: string | object) => {
    scratch.write(file, contents);
    const { problems } = await new Workbench(scratch, program).inventory();
    return problems.map(({ message }) => message).filter((message) => message.includes('do not take that in'));
  };
  const notices = await noticesWith(set);
  expect(notices).toEqual([expect.stringContaining(`${key} `)]);
  expect(notices.join()).not.toContain('hidden');
  expect(await noticesWith(usual)).toEqual([]);
});

test.each([
  ['codex', CODEX, 'model_context_window = 2000000', 872_000],
  [
    'grok',
    'home/.grok/config.toml',
    'models.default = "m"\nmodel.m.model_provider = "p"\nmodel_providers.p.context_window = 9000',
    9000,
  ],
] as const)('%s has the window that its settings come to', async (program, file, config, window) => {
  scratch.write(file, config);
  expect((await new Workbench(scratch, program).inventory()).model.window).toBe(window);
});
