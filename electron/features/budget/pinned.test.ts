import { expect, test } from 'vitest';
import { pinsVersion } from './pinned.ts';

function pins(line: string): boolean {
  const [command = '', ...args] = line.split(' ');
  return pinsVersion({ transport: 'stdio', command, args, env: {}, cwd: '/' });
}

test.each([
  'npx -y @scope/server@1.2.3 --port 80',
  '/usr/bin/npx --registry https://r.test --package=server@2026.8.31-beta.1 serve',
  'cmd /c npx.cmd -y server@1.2.3',
  'pnpm dlx server@1.2.3',
  'uvx --python 3.12 server[all]==0.6.2',
  `uvx --from git+https://h.test/a/b@${'ab12'.repeat(10)} server`,
  'docker run -i --rm -e TOKEN ghcr.io/a/server:v1.2.3 stdio',
  `docker run -i server@sha256:${'0f'.repeat(32)}`,
  'go run h.test/a/server@v1.2.3',
])('%s pins a version', (line) => expect(pins(line)).toBe(true));

test.each([
  'npx -y @scope/server',
  'npx -y server@latest',
  'npx server@^1.2.3',
  'npx server@1.2',
  'npx server --client other@1.2.3',
  'npx -p helper@1.2.3 -p server serve',
  'npx mcp-remote@0.1.2 https://h.test/mcp',
  'uvx --with helper==1.2.3 server',
  'uvx server==1.*',
  'docker run -e IMAGE=a:1.2.3 server',
  'docker run server:1',
  'node server@1.2.3',
])('%s pins none', (line) => expect(pins(line)).toBe(false));

test('a remote server pins none', () => {
  expect(pinsVersion({ transport: 'http', url: 'https://h.test/server@1.2.3', headers: {} })).toBe(false);
});
