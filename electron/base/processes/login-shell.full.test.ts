import { expect, onTestFinished, test, vi } from 'vitest';
import { makeScratch } from '../../../e2e/support/scratch.ts';
import { isRunning } from '../../mcp/fixtures/processes.ts';
import { FROM_TERMINAL, withLoginShell } from './login-shell.ts';

function withProfile(profile: string, variables: Record<string, string | undefined> = {}) {
  const scratch = makeScratch();
  onTestFinished(() => scratch.remove());
  scratch.write('home/.bash_profile', `${profile}\n`);
  const environment = { ...scratch.environment, variables: { ...scratch.env, SHELL: '/bin/bash', ...variables } };
  return { scratch, environment };
}

const STUBBORN_JOB = `(trap '' TERM HUP; exec sleep 60) & echo $! > ~/job`;

test('the whole environment comes through a noisy profile, whose jobs are ended', async () => {
  const { scratch, environment } = withProfile(
    `${STUBBORN_JOB}
    printf 'Welcome\\0FAKE=1\\0'; echo oops >&2; read -r answer
    . ~/.bashrc
    export PATH="$HOME/bin:$PATH" KEY=$'a=b\\né' EMPTY= __proto__=plain
    export HOME=/elsewhere TARE_HOME=/elsewhere TARE_SYSTEM_DIR=/elsewhere ELECTRON_RUN_AS_NODE=1
    unset STALE
    trap 'echo "$BASH_COMMAND"' DEBUG; trap 'echo Goodbye' EXIT`,
    { STALE: '1', DISPLAY: ':7' },
  );
  scratch.write('home/.bashrc', 'case $- in *i*) export INTERACTIVE=1;; esac\n');
  const { variables, ...places } = await withLoginShell(environment);

  const { PATH, ...own } = scratch.env;
  expect(variables).toMatchObject({ ...own, KEY: 'a=b\né', EMPTY: '', INTERACTIVE: '1', DISPLAY: ':7' });
  expect(variables.PATH?.split(':')[0]).toBe(`${scratch.home}/bin`);
  expect(Object.entries(variables)).toContainEqual(['__proto__', 'plain']);
  expect(['FAKE', 'STALE', 'ELECTRON_RUN_AS_NODE', 'SHLVL'].filter((name) => name in variables)).toEqual([]);
  expect(environment).toMatchObject(places);
  await expect.poll(() => isRunning(scratch.read('home/job')), { timeout: 30_000 }).toBe(false);
});

test.each([
  ['exits', 'export KEY=1; exit 3', {}],
  ['floods', 'yes', {}],
  ['is missing', '', { SHELL: '/no/such/shell' }],
])('a shell that %s changes nothing', async (_, profile, variables) => {
  const { environment } = withProfile(profile, variables);
  expect(await withLoginShell(environment, 600_000)).toBe(environment);
});

test('a shell that hangs is ended by the deadline, with its jobs', async () => {
  const { scratch, environment } = withProfile(`echo $$ > ~/shell; ${STUBBORN_JOB}; sleep 600`);
  const reading = withLoginShell(environment, 3000);
  await vi.waitUntil(() => scratch.read('home/job'), { timeout: 30_000 });
  expect(await reading).toBe(environment);
  expect(['home/shell', 'home/job'].map(scratch.read).filter(isRunning)).toEqual([]);
});

test('no shell is started from a terminal, on Windows, or where none is named', async () => {
  const { scratch, environment } = withProfile('touch ~/ran');
  await withLoginShell({ ...environment, variables: { ...environment.variables, [FROM_TERMINAL]: '1' } });
  await withLoginShell({ ...environment, platform: 'win32' });
  await withLoginShell(scratch.environment);
  expect(scratch.read('home/ran')).toBeNull();
});
