// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the clients' own syntax
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findSecrets, maskSecrets, secretsUnder } from './secrets.ts';

const HEX = '9f8e7d6c5b4a39281706f5e4d3c2b1a098765432';
const UUID = '3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c';

test.each([
  ['"env": {"GITHUB_TOKEN": "§"}', 'hunter2'],
  ['"apiKey":"§"', 'hunter2'],
  ['"apiKey"\r\n\t: /* mine */\r\n "§"', 'hunter'],
  ['env = { API_KEY = "§" }', 'hunter2'],
  ["api_key = '§'", 'hunter2'],
  ['env.DB_PW = """\n§"""', 'hunter'],
  ['"DB_PW": "§"', 'hunter'],
  ['"MYSQL_PASS": "§"', '123456'],
  ['"MYSQL_PASS": §,', '123456'],
  ['MYSQL_PASS=§', '123456'],
  ['"args": ["--api-key",\n "§"]', 'hunter2'],
  ['"args": ["--api-key", // from the console\n\n\n\n "§"]', 'hunter'],
  ["args = ['--api-key', # mine\n '§']", 'hunter'],
  ['"args": ["--header", "X-API-Key: §"]', 'hunter'],
  ['"args": ["--header=X-API-Key:§"]', 'hunter'],
  ['"args": ["-e", "PASSWORD=§"]', 'two words'],
  ['"args": ["{\\"apiKey\\":\\"§\\"}"]', 'hunter'],
  ['serve --password=§ --port 1', 'hunter2'],
  ['serve --api-key § --port 1', 'hunter2'],
  ['"curl -u me:§ *": "allow"', 'hunter'],
  ['"curl -H \'X-Token: §\' *": "allow"', 'hunter'],
  ['postgres://me:§@db/x', 'hunter2'],
  ['postgres://me:§@db/x', '12/hun@ter'],
  ['https://me:§@x.test/mcp', 'hun/ter'],
  ['me:§@tcp(db:3306)/x', 'hunter'],
  ['https://x.test/mcp?team=a&access_token=§', 'hunter2'],
  ['https://x.test/s/§/mcp', 'NjQ4ZTk1ZjMtYTJiNy00YzFkLThlOWYtMDFhMmIzYzRkNWU2'],
  ['https://x.test/§/sse', UUID],
  ['"args": ["serve", "§"]', HEX.slice(8)],
  ['"args": ["serve", "§"]', UUID],
  ['"DD_APP": "§"', HEX],
  ['"UPSTREAM_HEADER": "Bearer §"', 'abc123def456ghi789'],
  ['"SLACK_WEBHOOK_URL": "§"', 'https://chat.test/in/abc'],
  ['"URL": "https://hooks.slack.com/services/§"', 'T01/B02/abcdefgh'],
  ['"KEY": "${OTHER_KEY:-§}"', 'hunter2'],
  ['"AWS_SECRET_ACCESS_KEY": "§"', '/aB3dEf6hIj9kLm2nOp5qRs8tUv1wXy4zA7bCd0e'],
  ['Authorization: Bearer §', 'hunter2'],
  ['Server=x;User Id=sa;Password=§;', 'first one'],
  ['§', 'sk-ant-hunter2hunter2hunter2'],
])('%j hides %s', (layout, secret) => {
  const masked = maskSecrets(layout.replace('§', secret));
  for (const part of secret.split(/[ /@-]/).filter(({ length }) => length > 2)) expect(masked).not.toContain(part);
});

test.each([
  '"Authorization": "Bearer ${TOKEN}"',
  '"API_KEY": "{env:API_KEY}"',
  '"API_KEY": "${API_KEY:-}"',
  '"url": "postgres://me:${DB_PASSWORD}@db/x"',
  '"AUTH_MODE": "oauth"',
  '"args": ["--auth", "none", "--max-tokens", "4096"]',
  'bearer_token_env_var = "MY_TOKEN"',
  'env_http_headers = { "X-Api-Key" = "MY_API_KEY" }',
  '"GOOGLE_APPLICATION_CREDENTIALS": "/home/me/service.json"',
  `"AZURE_TENANT_ID": "${UUID}"`,
  `"args": ["--from", "git+https://x.test/a/b@${HEX}"]`,
  `"args": ["run", "image@sha256:${HEX}${HEX.slice(16)}"]`,
  `"cwd": "/tmp/${UUID}/work"`,
  '"url": "http://localhost:8080/@scope/mcp"',
  '"vault_get_secret": "deny"',
  '"mcp__vault__get_token",\n"mcp__vault__list"',
  '"mcp__aws__listS3BucketsInRegion", "NODE_EXTRA_CA_CERTS_2024_BUNDLE"',
  'Cannot switch off get_token: the rule is in the way.',
  '"command": "/home/me/.nvm/versions/node/v20.19.0/bin/node"',
])('%s stays readable', (text) => {
  expect(findSecrets(text)).toEqual([]);
});

test('a value is judged alike on its own and in a file', () => {
  const names = fc.constantFrom('DB_PW', 'AUTH_MODE', 'DD_APP', 'TENANT_ID', 'url', 'API_KEY');
  const values = fc.constantFrom('oauth', '123456', HEX, UUID, `https://x.test/${UUID}`, '${KEY}', 'Bearer abc123def');
  const alike = fc.property(names, values, (name, value) => {
    expect(secretsUnder(name, value).length > 0).toBe(findSecrets(JSON.stringify({ [name]: value })).length > 0);
  });
  fc.assert(alike, { seed: 1, numRuns: 200 });
});
