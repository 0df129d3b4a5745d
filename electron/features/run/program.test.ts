import { expect, test } from 'vitest';
import { assertPassable } from './program.ts';

test('a name that cmd.exe would run is never given to a batch file', () => {
  const override = ['-c', 'mcp_servers.notes.disabled_tools=["a & b"]'];
  expect(() => assertPassable('C:\\npm\\codex.CMD', override)).toThrow(/batch file.*\.exe/);
  expect(() => assertPassable('C:\\npm\\codex.exe', override)).not.toThrow();
  expect(() => assertPassable('C:\\npm\\codex.cmd', ['-c', 'mcp_servers.notes.disabled_tools=["a"]'])).not.toThrow();
});
