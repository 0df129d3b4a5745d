import { expect, test } from 'vitest';
import { CLAUDE_MODELS, inMode } from '../../build/measure/claude-code.ts';
import { MEMORY_FOLDER } from '../../build/measure/claude-items.ts';
import { aroundCatalog } from '../../build/measure/opencode.ts';
import { sizeOf, subtract } from '../../build/measure/size.ts';
import claudeCode from '../../electron/clients/claude-code/measured.json';
import { variantName } from '../../electron/clients/claude-code/models.ts';
import openCode from '../../electron/clients/opencode/measured.json';
import { catalogEntries } from '../../electron/clients/opencode/verify-request.ts';
import { WIRES } from '../../electron/clients/opencode/verify-run.ts';
import { SESSIONS } from '../../shared/inventory/inventory.ts';
import { PROGRAMS } from './harness/programs.ts';
import { sample } from './sample.ts';

const STALE = 'The data is stale: npm run measure';
const NOTHING = { tokens: 0, chars: 0 };

const dataOf = (program, variant) =>
  [...claudeCode, ...openCode].find((data) => data.version === PROGRAMS[program].version && data.variant === variant);
const sizesOf = (tools) => Object.fromEntries(tools.map(({ name, tokens, chars }) => [name, { tokens, chars }]));
const sizesIn = (sent) => Object.fromEntries(sent.tools.map(({ name, json }) => [name, sizeOf(json)]));
const promptsOf = (data, tools) => data.prompts.filter((prompt) => tools.some(({ name }) => name === prompt.tool));

const CLAUDE_RUNS = SESSIONS.flatMap((session) =>
  Object.entries(CLAUDE_MODELS).map(([family, model]) => [variantName(family, session), model, session]),
);

test.each(CLAUDE_RUNS)('the %s data is what Claude Code sends', async (variant, model, session) => {
  const data = dataOf('claude-code', variant);
  const tools = data.tools.filter((tool) => !tool.forResources && !tool.replaces);
  const sent = await sample('claude-code', { model, session, ...inMode('default') });

  expect(sizesIn(sent), STALE).toEqual(sizesOf(tools.filter((tool) => !tool.deferred)));
  const deferred = sent.lines.map(({ name }) => name);
  expect(deferred, STALE).toEqual(tools.filter((tool) => tool.deferred).map(({ name }) => name));
  const names = tools.filter((tool) => tool.deferred).map(({ name, listing }) => listing ?? sizeOf(`${name}\n`));
  const { deferredHeading, skillsFrame, subagentsFrame, memorySection, gitStatus } = data.texts;
  const items = [...data.skills, ...data.subagents, memorySection, sizeOf(MEMORY_FOLDER), gitStatus];
  const parts = [data.systemPrompt, deferredHeading, skillsFrame, subagentsFrame, ...items, ...names, ...data.prompts];
  expect(subtract(sizeOf(sent.text), ...parts), STALE).toEqual(NOTHING);
});

const textsLike = ({ texts }, names) => Object.keys(texts).flatMap((name) => (names.test(name) ? [texts[name]] : []));
const shippedIn = (data) => textsLike(data, /^(?:prompt:any|skill:.*|aroundSkills)$/);

function withoutSubagents(sizes, data) {
  const name = 'task' in sizes ? 'task' : 'subagent';
  return { ...sizes, [name]: subtract(sizes[name], ...textsLike(data, /^(?:subagent:.*|aroundSubagents)$/)) };
}

test.each(WIRES)('the %s data is what OpenCode 1 sends', async (wire) => {
  const data = dataOf('opencode-1', wire);
  const tools = data.tools.filter((tool) => !tool.forResources && !['apply_patch', 'websearch'].includes(tool.name));
  const sent = await sample('opencode-1', { wire });

  expect(withoutSubagents(sizesIn(sent), data), STALE).toEqual(sizesOf(tools));
  expect(subtract(sizeOf(sent.text), data.systemPrompt, ...shippedIn(data), ...promptsOf(data, tools)), STALE).toEqual(
    NOTHING,
  );
});

test.each(WIRES)('the %s data is what OpenCode 2 sends', async (wire) => {
  const data = dataOf('opencode-2', wire);
  const tools = data.tools.filter((tool) => !tool.deferred && tool.name !== 'patch');
  const sent = await sample('opencode-2', { wire });

  expect(withoutSubagents(sizesIn(sent), data), STALE).toEqual(sizesOf(tools));
  const entries = catalogEntries(sent.text).map(({ path, line }) => ({ path, ...sizeOf(line) }));
  expect(
    data.tools.flatMap((tool) => tool.line ?? []),
    STALE,
  ).toMatchObject(entries);
  const parts = [data.systemPrompt, data.texts.catalogComplete, ...shippedIn(data), ...promptsOf(data, tools)];
  expect(subtract(aroundCatalog(sent), ...parts), STALE).toEqual(NOTHING);
});
