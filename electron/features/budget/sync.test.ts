// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the clients' own syntax
import { afterEach, beforeEach, expect, test } from 'vitest';
import { makeScratch, type Scratch } from '../../../e2e/support/scratch.ts';
import { off, Workbench } from '../../../e2e/support/workbench.ts';
import { describeSynced } from '../../../shared/sync.ts';
import { applySync } from './sync.ts';

let scratch: Scratch;
let claude: Workbench;
const CORE = { servers: [{ name: 's', enabled: true, on: ['get'], off: ['put'] }] };
const CLIENTS = { 'claude-code': {}, opencode: { clientVersion: '1.19.5' }, codex: {} };

async function define(entry: object): Promise<void> {
  scratch.write('project/.mcp.json', { mcpServers: { s: { command: 'serve', ...entry } } });
  await (await claude.listed(['get', 'put'])).trusting();
}

beforeEach(async () => {
  scratch = makeScratch();
  claude = new Workbench(scratch, 'claude-code');
  scratch.write('project/.tare.json', { version: 1, clients: CLIENTS, profile: 'core', profiles: { core: CORE } });
  await define({ env: { KEY: '${KEY}' } });
});
afterEach(() => scratch.remove());

const sync = async (reviewId?: string) =>
  applySync(claude.engine, { project: scratch.project, clients: [], consents: ['override'] }, reviewId);
const messages = async () => (await sync()).review.refusals.map(({ message }) => message);
const openCode = () => JSON.parse(scratch.read('project/opencode.json') ?? '');

test('one entry of the journal holds every client, a second sync writes nothing, and undo gives every byte back', async () => {
  scratch.write('project/opencode.json', '{\r\n\t// ours\r\n\t"share": "disabled"\r\n}');
  const bytes = scratch.snapshot();
  const { review } = await sync();
  expect(review.refusals).toEqual([]);
  expect(review.files.map(({ reachesTeam }) => reachesTeam)).toEqual([true, true, true]);
  expect(review.clients.at(-1)?.notes.join()).toContain('Codex does not trust this folder');
  expect((await sync()).entry).toBeNull();
  await claude.undo();
  expect(scratch.snapshot()).toEqual(bytes);
  await claude.redo();
  expect((await sync()).entry).toBeNull();
});

test("nothing of this person's own goes to the team", async () => {
  const own = { mcpServers: { s: { command: 'mine', env: { KEY: 'my-own-value' } } }, disabledMcpServers: ['s'] };
  scratch.write('home/.claude.json', {
    mcpServers: { personal: { command: 'p' } },
    projects: { [scratch.project]: own },
  });
  scratch.write('project/.claude/settings.local.json', { permissions: { deny: ['mcp__s__get', 'mcp__s__put'] } });
  await claude.listed(['get', 'put']);
  expect(await messages()).toEqual([]);
  expect(openCode().mcp).toEqual({ s: { type: 'local', command: ['serve'], environment: { KEY: '{env:KEY}' } } });
  expect(openCode().permission).toEqual({ s_get: 'ask', s_put: 'deny' });
  expect(JSON.parse(scratch.read('project/.claude/settings.json') ?? '').permissions.deny).toEqual(['mcp__s__put']);
});

test("a changed entry reaches the others only once it is trusted, and leaves a client's own keys", async () => {
  await sync();
  const config = openCode();
  config.mcp.s.timeout = 9000;
  scratch.write('project/opencode.json', config);
  scratch.write('project/.mcp.json', { mcpServers: { s: { command: 'serve', args: ['--new'] } } });
  expect(await messages()).toEqual([expect.stringContaining('Trust it first')]);
  await define({ args: ['--new'] });
  expect((await sync()).review.clients.map(({ updated }) => updated)).toEqual([[], ['s'], ['s']]);
  expect(openCode().mcp.s).toEqual({ type: 'local', command: ['serve', '--new'], timeout: 9000 });
  expect(scratch.read('project/.codex/config.toml')).toContain('disabled_tools = ["put"]');
});

test('an entry that a client cannot spell is named as not brought up to date', async () => {
  await sync();
  await define({ env: { KEY: '${OTHER}' } });
  const { clients } = (await sync()).review;
  expect(clients.map(({ updated, unsynced }) => [updated, unsynced])).toEqual([
    [[], []],
    [['s'], []],
    [[], ['s']],
  ]);
  expect(describeSynced(clients[2])).toMatch(/^cannot have s brought up to date/);
});

test('a refusal in one client, a missing server or a stale review writes nothing for any', async () => {
  const bytes = scratch.snapshot();
  expect((await sync('another review')).accepted).toBe(false);
  expect(scratch.snapshot()).toEqual(bytes);
  scratch.write('project/.codex/config.toml', '[mcp_servers');
  expect((await messages()).join()).toContain('.codex/config.toml');
  scratch.write('project/.mcp.json', { mcpServers: {} });
  expect((await messages()).join()).toContain("The profile core has s on, which the project's files do not define");
  expect(scratch.read('project/opencode.json')).toBeNull();
});

test('a later change in any of its clients is in the way of its undo', async () => {
  const { entry } = await sync();
  const other = await new Workbench(scratch, 'opencode-1').listed(['get', 'put']);
  await other.apply([off('s', 'get')]);
  await expect(claude.undo(entry?.id)).rejects.toThrow('is in the way');
});
