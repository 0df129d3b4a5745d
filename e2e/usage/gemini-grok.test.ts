import { expect, onTestFinished, test } from 'vitest';
import { history } from '../../electron/clients/gemini/history.ts';
import { makeScratch, REFERENCE_SERVERS } from '../support/scratch.ts';
import { cacheIn, countsOf, lastSessionIn, resultsOf, usageIn } from './reading.ts';
import { startRecorder } from './recorder.ts';

function recording() {
  const scratch = makeScratch();
  const recorder = startRecorder(scratch);
  onTestFinished(() => recorder.close().then(scratch.remove));
  return { scratch, recorder, project: scratch.project };
}

test("Gemini CLI: each call once, a subagent's too, with results and the first request", async () => {
  const { scratch, recorder, project } = recording();
  const [command, ...args] = REFERENCE_SERVERS.everything;
  const settings = { security: { folderTrust: { enabled: false } }, mcpServers: { m: { command, args } } };
  scratch.write('home/.gemini/settings.json', settings);
  scratch.write('home/.gemini/skills/notes/SKILL.md', '---\nname: notes\ndescription: Notes\n---\nNote.');
  scratch.write('home/.gemini/agents/reviewer.md', '---\nname: reviewer\ndescription: Reviews\n---\nReview.');
  const calls = Object.entries({
    activate_skill: { name: 'notes' },
    'mcp_m_get-tiny-image': {},
    invoke_agent: { agent_name: 'reviewer', prompt: 'go' },
    mcp_m_echo: { message: 'confidential '.repeat(300) },
    complete_task: { result: 'done' },
  }).map(([name, input]) => ({ name, input }));
  const model = 'gemini-2.5-pro';
  await recorder.order({ kind: 'turn', program: 'gemini', project, model, calls });

  const { here } = await usageIn(scratch, history);
  const once = Object.fromEntries(
    [...calls.map(({ name }) => name), 'skill:notes', 'subagent:reviewer'].map((name) => [name, 1]),
  );
  expect(countsOf(here)).toEqual({ questions: 1, requests: 6, ...once });
  expect(resultsOf(here, 'mcp_m_echo')?.tokens).toBeCloseTo(1000, -2);
  // The picture has 5,380 characters.
  expect(resultsOf(here, 'mcp_m_get-tiny-image')?.tokens).toBeCloseTo(1080, -2);
  expect(cacheIn(scratch)).not.toContain('confidential');
  expect((await usageIn(scratch, history, { project: scratch.home })).here).toBeNull();
  expect(await lastSessionIn(scratch, 'gemini')).toMatchObject({ model, tokens: 1 });
});

test("Grok: the first request's count, and not the turn's", async () => {
  const { scratch, recorder, project } = recording();
  expect(await lastSessionIn(scratch, 'grok')).toBeUndefined();
  await recorder.order({
    kind: 'turn',
    program: 'grok',
    project,
    calls: [{ name: 'list_dir', input: { target_directory: '.' } }],
  });
  expect(await lastSessionIn(scratch, 'grok')).toMatchObject({ model: expect.stringMatching(/^grok/), tokens: 1 });
});
