import { expect, test } from 'vitest';
import { secretsOf } from '../mcp/protocol/launch-secrets.ts';
import { maskOf, secretsAmong } from './secrets.ts';

test("a launch's secrets are masked wherever a server repeats them", () => {
  const args = ['--token', 'first one', '--header', 'X-Api-Key: second', '--region', 'europe'];
  const env = { DB: 'mysql://u:thirdly@h', PASSWORD: 'four"th', MODE: 'verbose' };
  const mask = maskOf(secretsOf({ transport: 'stdio', command: 'x', args, env, cwd: '/' }));
  expect(mask('first one, second, thirdly, four\\"th, europe, verbose')).toBe(
    '••••, ••••, ••••, ••••, europe, verbose',
  );
});

test('secrets are found inside one argument, and among inherited variables', () => {
  const args = ['Server=x;User Id=sa;Password=first one;', '{"apiKey":"second"}'];
  const inherited = secretsAmong({ AWS_SECRET_ACCESS_KEY: 'thirdly', PWD: '/my/project' });
  const mask = maskOf([...secretsOf({ transport: 'stdio', command: 'x', args, env: {}, cwd: '/' }), ...inherited]);
  expect(mask('first one, second, thirdly, /my/project')).toBe('••••, ••••, ••••, /my/project');
});
