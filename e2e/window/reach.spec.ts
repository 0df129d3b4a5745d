import { expect } from '@playwright/test';
import { LATE_SERVER, writeServer } from '../support/entries.ts';
import { BROWSER, guardedServer } from '../support/guarded-server.ts';
import { makeCertificate, proxyServer, remoteServer } from '../support/network.ts';
import { button, CLAUDE_JSON, openServers, test } from './app.ts';

test('reaches servers through a proxy, a WebSocket and a helper, and takes tools that come late', async ({
  scratch,
  open,
}) => {
  const tls = makeCertificate(scratch.root);
  const server = await remoteServer({ tls, refuses: ({ headers }) => !headers.authorization && 401 });
  const proxy = await proxyServer();
  try {
    const headersHelper = `cat ${scratch.write('printed.json', { Authorization: 'Bearer from-the-helper' })}`;
    const mcpServers = {
      helped: { type: 'http', url: server.hiddenUrl, headersHelper },
      socket: { type: 'ws', url: server.hiddenUrl.replace('https://', 'wss://demo:demo@') },
      growing: { command: LATE_SERVER[0], args: LATE_SERVER.slice(1) },
    };
    scratch.write(CLAUDE_JSON, { mcpServers });
    scratch.write('home/.claude/settings.json', { env: { HTTPS_PROXY: proxy.url, NODE_EXTRA_CA_CERTS: tls.cert } });
    const { page } = await open();
    const card = (name: string) => page.getByRole('listitem', { name });
    await button(page, 'Connect all').click();
    await openServers(page);
    await expect(card('helped')).toContainText('connected · 1 tool');
    await expect(card('socket')).toContainText(/connected · 1 tool.*demo:••••@.*WebSocket/);
    await expect(card('growing')).toContainText('connected · 3 tools');
    expect(await page.evaluate('window.tare.getView({}).then(JSON.stringify)')).not.toContain('from-the-helper');
  } finally {
    server.close();
    proxy.close();
  }
});

test("gives a server its entry's deadline", async ({ scratch, open }) => {
  writeServer(scratch, 'opencode-1', ['sleep', '60'], { timeout: 300 });
  const { page } = await open();
  await button(page, 'Connect all').click();
  await expect(page.getByRole('listitem', { name: 'docs' })).toContainText('no answer within 0.3 s');
});

test('signs out of a server whose entry is gone', async ({ scratch, open }) => {
  const server = await guardedServer();
  try {
    writeServer(scratch, 'claude-code', server.url);
    Object.assign(scratch.env, { BROWSER, TARE_KEYRING: 'off' });
    const { page } = await open();
    await button(page, 'Connect all').click();
    await button(page, 'Sign in to docs').click();
    await openServers(page);
    await expect(page.getByRole('listitem', { name: 'docs' })).toContainText('connected · 2 tools');
    const signOut = button(page, `Sign out of docs (${new URL(server.url).host})`);
    await expect(signOut).toBeHidden();

    scratch.write(CLAUDE_JSON, { mcpServers: {} });
    await signOut.click();
    await expect(page.getByText('its tokens are revoked')).toBeVisible();
    await expect(signOut).toBeHidden();
    expect(await server.liveTokens()).toEqual([]);
  } finally {
    server.close();
  }
});
