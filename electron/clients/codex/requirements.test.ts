import { afterEach, beforeEach, expect, test } from 'vitest';
import { MANAGED_IN } from '../../../e2e/support/managed.ts';
import { makeScratch, type Scratch } from '../../../e2e/support/scratch.ts';
import { off, on, serverOn, Workbench } from '../../../e2e/support/workbench.ts';
import type { Change } from '../../../shared/changes/change.ts';
import { NO_SLIM } from '../../../shared/inventory/slim-settings.ts';

const [USER, REQUIRED] = ['home/.codex/config.toml', `${MANAGED_IN.codex}/requirements.toml`];
const CONFIG = '[mcp_servers.s]\ncommand = "run"\nargs = ["a"]\n';

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
  scratch.write(USER, CONFIG);
});
afterEach(() => scratch.remove());

test.each<[string, Change]>([
  ['mcp_servers.other.identity.command = "run"', serverOn('s')],
  ['features.shell_tool = false', on(null, 'exec_command')],
  ['features.shell_tool = true', off(null, 'exec_command')],
  // The gateway is another command, which Codex would not start.
  ['mcp_servers.s.identity.command = "run"', { kind: 'slim', name: 's', settings: { ...NO_SLIM, mode: 'brief' } }],
])('under %s, %j is refused with the file', async (requirements, change) => {
  const file = scratch.write(REQUIRED, requirements);
  const bench = await new Workbench(scratch, 'codex').listed(['get']);
  const { refusals } = await bench.apply([change], 'user', ['edit']);
  expect(refusals.map(({ message }) => message)).toEqual([expect.stringContaining(`${file} is in the way`)]);
  expect(scratch.read(USER)).toBe(CONFIG);
});

test('a server is counted, with a notice, where Tare cannot read the expression that decides', async () => {
  const args = '[{ match = "regex", expression = "[[:alpha:]]" }]';
  scratch.write(REQUIRED, `mcp_servers.s.identity.command = { executable = "run", args = ${args} }`);
  expect(await new Workbench(scratch, 'codex').inventory()).toMatchObject({
    servers: [{ enabled: true }],
    problems: [{ kind: 'notice', message: expect.stringContaining('regular expression in mcp_servers.s') }],
  });
});
