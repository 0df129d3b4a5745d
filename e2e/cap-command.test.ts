import { expect, onTestFinished, test } from 'vitest';
import { makeScratch, REFERENCE_SERVERS, tare } from './support/scratch.ts';

const CONFIG = 'home/.config/opencode/opencode.json';

function opened(more: object = {}) {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  scratch.write(CONFIG, { mcp: { files: { type: 'local', command: REFERENCE_SERVERS.filesystem } }, ...more });
  const run = (...args: string[]) => tare(scratch, [...args, '--client', 'opencode', '--client-version', '1.19.5']);
  const slim = async (...args: string[]): Promise<string> => {
    expect(await run('slim', ...args)).toMatchObject({ status: 0 });
    return /--mode .*(?= -- )/.exec(JSON.parse(scratch.read(CONFIG)).mcp.files.command.join(' '))?.[0] ?? '';
  };
  return { scratch, run, slim };
}

test('a cap outlasts a change of mode, and taking it off gives back the original bytes', async () => {
  const { scratch, run, slim } = opened();
  const original = scratch.read(CONFIG);
  expect(await slim('files', '--max-result', '4,000', '--connect')).toBe('--mode off --max-result 4000');
  const [{ slim: listed }] = JSON.parse((await run('list', '--json')).stdout).servers;
  expect(listed).toMatchObject({ mode: 'off', maxResult: 4000, wrappers: [{ name: 'read_result' }] });
  await slim('files', '--max-result', 'off');
  expect(scratch.read(CONFIG)).toBe(original);

  await slim('files', '--mode', 'off', '--max-result', '900');
  expect(await slim('--apply')).toBe('--mode brief --max-result 900');
  expect(await slim('files', '--mode', 'trim')).toBe('--mode trim --max-result 900');
  expect(await slim('files', '--max-result', '800')).toBe('--mode trim --max-result 800');
  await slim('files', '--mode', 'off');
  expect(scratch.read(CONFIG)).toBe(original);
});

test('under an allow list, a person is told that the rest cannot be read, and the reader is not priced', async () => {
  const { run } = opened({ permission: { 'files_*': 'deny', files_read_text_file: 'allow' } });
  const { notes, before, after } = JSON.parse(
    (await run('slim', 'files', '--max-result', '900', '--connect', '--json')).stdout,
  );
  expect(notes.join()).toContain("hide the gateway's tool read_result");
  expect(after.upfront).toBe(before.upfront);
});

test.each([
  [['files', '--max-result', '4k'], 'Give a whole number of tokens from 200 to 1,000,000, or off.'],
  [['--max-result', '900'], 'Name the servers'],
  [['--apply', '--max-result', '900'], '--apply writes the recommended modes'],
  [['files', '--max-result', '900', '--unwrap', 'read_file'], 'Edits to tools need a mode'],
])('tare slim %j is refused', async (args, cause) => {
  const { status, stderr } = await opened().run('slim', ...args);
  expect([status, stderr.replace(/\s+/g, ' ')]).toEqual([2, expect.stringContaining(cause)]);
});
