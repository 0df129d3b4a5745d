// What programs may rely on. A later release adds to these pins, and never changes or removes one.

import { expect, onTestFinished, test } from 'vitest';
import { configure, listingServer } from '../clients/configure.ts';
import { scratchForTest } from '../gateway/peer.ts';
import { commitAll } from '../support/git.ts';
import { BROWSER, guardedServer } from '../support/guarded-server.ts';
import { MANAGED_IN } from '../support/managed.ts';
import { tare } from '../support/scratch.ts';
import { flagsFor, plainTool } from '../support/workbench.ts';
import flags from './flags.json' with { type: 'json' };
import { commandsIn, NOTES, serverOf, withNotes } from './pinned-commands.ts';

test('list, and the failures that every command shares', async () => {
  const { scratch, run } = withNotes();
  await run('list', 0, 'list, before connecting');
  await run('list --connect', 0, 'list');
  await run('list --counter=claude', 0, 'list, as an estimate');
  await run('off notes', 0);
  await run('list', 0, 'list, with a server off');
  await run('undo', 0);
  await run('off nowhere', 2, 'error');
  await run('list --no-such-flag', 2, 'error');
  await run('undo', 2, 'error');
  configure(scratch, 'claude-code', {
    servers: { notes: serverOf('get_note', 'pin_note'), gone: ['no-such-program'] },
  });
  await run('list --connect', 3, 'list, with an update and a failure');
  scratch.write('project/.mcp.json', '{ "mcpServers": ');
  await run('list', 3, 'list, with a problem');
});

test('the commands that write', async () => {
  const { run } = withNotes();
  await run('off notes add_note --connect', 0, 'write');
  await run('on notes delete_note', 2, 'write, refused');
  await run('undo', 0, 'undo');
  await run('redo', 0, 'undo', 'redo');
  await run('history', 0, 'history');
  await run('undo', 0);
  await run('only notes get_note', 0, 'write');
  await run('profile save core', 0, 'profile save');
  await run('profile list', 0, 'profile list');
  await run('on notes add_note', 0, 'write');
  await run('profile use core', 0, 'profile use');
  await run('profile export core', 0, 'write');
  await run('profile delete core', 0, 'profile save');
  await run('new-tools off notes', 0, 'write');
});

test('slim', async () => {
  const wordy = listingServer({ tools: [{ ...plainTool('get_page'), description: 'Gets. '.repeat(1000) }] });
  const { scratch, run } = withNotes({ wordy });
  await run('slim', 3, 'error');
  await run('slim notes --connect', 0, 'slim');
  scratch.env.ENABLE_TOOL_SEARCH = 'false';
  await run('slim --connect --counter=chars:1', 0, 'slim, of every server');
  await run('slim wordy --counter=chars:1', 0, 'slim, recommended');
  await run('slim --apply --counter=chars:1', 0, 'write');
  await run('slim notes --mode search', 0, 'write');
  await run('list', 0, 'list, slimmed');
  await run('slim notes --max-result 4000', 0, 'write');
  await run('list', 0, 'list, capped');
});

test('slim, of a server whose entry cannot be rewritten', async () => {
  const scratch = scratchForTest();
  const [command, ...args] = NOTES;
  scratch.write(`${MANAGED_IN.claude}/managed-mcp.json`, { mcpServers: { notes: { command, args } } });
  const run = commandsIn(scratch);
  await run('slim notes --connect', 0, 'slim, with an obstacle');
  await run('slim', 0, 'slim, of every server, with an obstacle');
});

test('check, fit, usage and measure', async () => {
  const { scratch, run } = withNotes();
  await run('check', 2, 'error');
  await run('check --budget 90%', 3);
  await run('check --budget 90% --connect', 0, 'check');
  await run('check --budget 1', 1, 'check');
  await run('fit --budget 1 --keep notes', 1);
  await run('fit --budget 25 --mcp-only --loaded', 0, 'fit');

  const at = { timestamp: new Date().toISOString(), cwd: scratch.project };
  const calls = ['mcp__notes__get_note', 'Bash', 'Gone'].map((name) => ({ type: 'tool_use', id: name, name }));
  const history = [
    { type: 'user', uuid: 'question', promptSource: 'typed', ...at },
    { type: 'assistant', message: { id: 'answer', content: calls }, ...at },
  ];
  scratch.write('home/.claude/projects/one/session.jsonl', history.map((line) => `${JSON.stringify(line)}\n`).join(''));
  await run('usage', 0, 'usage');
  await run('fit --budget 90 --mcp-only --loaded', 0, 'fit, with a history');
  await run(['measure', '--vary', 'SET=a,b', '--', ...NOTES], 0, 'measure', 'measure, by tool and client');
  await run('measure -- no-such-program', 3, 'measure, with a failure');
});

test('the whole request', async () => {
  const { scratch, run } = withNotes();
  scratch.write('project/CLAUDE.md', `# One\n${'Rule. '.repeat(1000)}\n# Two\n${'Rule. '.repeat(1000)}`);
  scratch.write('project/.claude/skills/notes/SKILL.md', '---\ndescription: Takes notes.\n---\nThe body.\n');
  await run('list --connect', 0, 'list, with items');
  await run('advise', 0, 'advise');
  await run('check --request --budget 1', 1, 'check', 'check, of the request');
  const { totals } = JSON.parse(
    (await tare(scratch, ['list', '--json', '--counter=chars:4', ...flagsFor('claude-code')])).stdout,
  );
  await run(`fit --request --budget ${totals.request - 100}`, 0, 'fit, of the request');
  commitAll(scratch);
  await run('off --skill notes', 0, 'write, of an item');
  scratch.write('project/CLAUDE.md', 'One rule.');
  await run('check --request --budget 90% --base HEAD', 0, 'check, since a revision');
});

test('sign-in and sign-out', async () => {
  const [scratch, server] = [scratchForTest(), await guardedServer()];
  onTestFinished(server.close);
  Object.assign(scratch.env, { BROWSER, TARE_KEYRING: 'off' });
  scratch.write('home/.claude.json', { mcpServers: { tracker: { type: 'http', url: server.url } } });
  const run = commandsIn(scratch);
  await run('list --connect', 3, 'list, signed out');
  await run('sign-in tracker --token-file', 0, 'sign-in');
  await run('list', 0, 'list, signed in');
  await run('sign-out tracker', 0, 'sign-out');
});

test('every command keeps its flags', async () => {
  const scratch = scratchForTest();
  for (const [command, pinned] of Object.entries(flags)) {
    const { stdout } = await tare(scratch, [...command.split(' ').slice(1), '--help']);
    expect(stdout).toContain(`Usage: ${command} `);
    expect(stdout.match(/(?<=^ {2}(?:-\w, )?)--[\w-]+/gm), command).toEqual(expect.arrayContaining(pinned));
  }
});
