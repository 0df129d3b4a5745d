import { expect, onTestFinished, test } from 'vitest';
import { startMockModel } from './mock-model.ts';
import { readRequest, resultsIn } from './request.ts';

const tool = { name: 'find' };

const FORMATS = {
  '/v1/messages': {
    tools: [tool],
    messages: [{ role: 'user', content: [{ type: 'tool_result', content: [{ type: 'text', text: 'hit' }] }] }],
  },
  '/v1/chat/completions': {
    tools: [{ type: 'function', function: tool }],
    messages: [{ role: 'tool', content: 'hit' }],
  },
  '/v1/responses': {
    input: [
      { type: 'additional_tools', tools: [tool] },
      { type: 'function_call_output', output: 'hit' },
    ],
  },
  '/v1beta/models/m:streamGenerateContent?alt=sse': {
    tools: [{ functionDeclarations: [tool] }],
    contents: [{ parts: [{ functionResponse: { response: { output: 'hit' } } }] }],
  },
};

test.each(Object.entries(FORMATS))('at %s it plays its script, past a side request', async (route, body) => {
  const mock = await startMockModel({ calls: [{ name: 'find', input: { query: 'needle' } }], sideAnswer: 'a title' });
  onTestFinished(mock.close);
  const ask = async (sent) => (await fetch(mock.url + route, { method: 'POST', body: JSON.stringify(sent) })).text();

  expect(await ask({})).toContain('a title');
  expect(await ask(body)).toContain('needle');
  expect(await ask(body)).not.toContain('needle');
  const turn = mock.takeTurn();
  expect(turn).toEqual([body, body]);
  expect(readRequest(turn[0]).tools.map(({ name }) => name)).toEqual(['find']);
  expect(resultsIn(turn[1])).toEqual([expect.stringContaining('hit')]);
  expect(await ask(body)).toContain('needle');
});
