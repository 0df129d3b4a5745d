import { expect, onTestFinished, test } from 'vitest';
import { configure } from '../clients/configure.ts';
import { makeScratch, REFERENCE_SERVERS, tare } from '../support/scratch.ts';
import { flagsFor, type Program } from '../support/workbench.ts';
import { askUntilOffered, type Recorder, startRecorder } from './recorder.ts';
import { play } from './scripted-model.ts';

/** Has the main agent start the subagent "core" once. */
async function delegate(program: Program, recorder: Recorder, project: string): Promise<void> {
  const api = <Value>(route: string, body?: object) => recorder.order<Value>({ kind: 'api', project, route, body });
  const input = { description: 'Look', prompt: 'look', subagent_type: 'core' };
  if (program === 'claude-code')
    return recorder.order({ kind: 'claude', project, args: ['-p', play([{ name: 'Agent', input }])] });
  await recorder.order({ kind: 'serve', project, program });
  if (program === 'opencode-1') {
    const { id } = await api<{ id: string }>('/session', { title: 'T' });
    return api(`/session/${id}/message`, { parts: [{ type: 'text', text: play([{ name: 'task', input }]) }] });
  }
  const { data } = await api<{ data: { id: string } }>('/api/session', {
    title: 'T',
    location: { directory: project },
  });
  const ask = async (text: string) => {
    await api(`/api/session/${data.id}/prompt`, { text });
    await api(`/api/experimental/session/${data.id}/wait`, {});
  };
  await askUntilOffered(recorder, 'memory_create_entities', () => ask('hi'));
  await ask(play([{ name: 'subagent', input: { description: 'Look', prompt: 'look', agent: 'core' } }]));
}

test.each([
  ['claude-code', true, []],
  ['claude-code', false, []],
  ['opencode-1', true, []],
  // It sends this one whatever the rules say.
  ['opencode-2', true, ['skill']],
] as const)(
  '%s gives an exported profile only its tools (taken out of the main agent: %s)',
  async (program, takeOut, extra) => {
    const scratch = makeScratch();
    const env = { ENABLE_TOOL_SEARCH: 'false' };
    configure(scratch, program, {
      servers: { memory: REFERENCE_SERVERS.memory },
      serverKeys: { memory: { codemode: false } },
    });
    const before = scratch.snapshot();
    const run = async (...args: string[]) => {
      const result = await tare(scratch, [...args, ...flagsFor(program)], env);
      expect(result).toMatchObject({ status: 0 });
      return result.stdout;
    };
    await run('only', 'memory', 'read_graph', 'open_nodes', '--connect');
    await run('profile', 'save', 'core');
    await run('undo', JSON.parse(await run('history', '--json')).entries.at(-1).id);
    await run('profile', 'export', 'core', '--scope', 'user', ...(takeOut ? ['--take-out'] : []));
    await run('undo');
    expect(scratch.snapshot()).toEqual(before);
    await tare(
      scratch,
      ['profile', 'export', 'core', '--scope', 'user', ...(takeOut ? ['--take-out'] : []), ...flagsFor(program)],
      env,
    );

    const recorder = startRecorder(scratch, env);
    onTestFinished(() => recorder.close().then(scratch.remove));
    await delegate(program, recorder, scratch.project);
    const offered = await recorder.order<string[][]>({ kind: 'offered' });
    const isMain = (tools: string[]) => tools.some((name) => /^(?:Bash|bash|shell)$/.test(name));
    const wanted = ['open_nodes', 'read_graph'].map((name) =>
      program === 'claude-code' ? `mcp__memory__${name}` : `memory_${name}`,
    );
    expect(offered.filter((tools) => !isMain(tools)).map((tools) => tools.toSorted())).toEqual([[...wanted, ...extra]]);
    expect(offered.findLast(isMain)?.filter((name) => wanted.includes(name))).toEqual(takeOut ? [] : wanted);
  },
);
