import { expect, test } from 'vitest';
import { maskOf, secretsAmong, secretsOf } from './secrets.ts';

test.each([
  '"env": {"GITHUB_TOKEN": "hunter2"}',
  '"apiKey":"hunter2"',
  'env = { API_KEY = "hunter2" }',
  "api_key = 'hunter2'",
  '"args": ["--api-key",\n "hunter2"]',
  'serve --password=hunter2 --port 1',
  'postgres://me:hunter2@db/x',
  'https://x.test/mcp?team=a&access_token=hunter2',
  'Authorization: Bearer hunter2',
  'Server=x;User Id=sa;Password=hunter2;',
  'sk-ant-hunter2hunter2hunter2',
])('%s is masked by its looks', (text) => {
  expect(maskOf([])(text)).not.toContain('hunter2');
});

test.each([
  // biome-ignore lint/suspicious/noTemplateCurlyInString: Claude Code's own syntax
  '"Authorization": "Bearer ${TOKEN}"',
  '"API_KEY": "{env:API_KEY}"',
  '"vault_get_secret": "deny"',
  '"mcp__vault__get_token",\n"mcp__vault__list"',
  '"command": "/home/me/.nvm/versions/node/v20.19.0/bin/node"',
])('%s stays readable', (text) => {
  expect(maskOf([])(text)).toBe(text);
});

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
