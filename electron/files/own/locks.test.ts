import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { scratchForTest } from '../../../e2e/gateway/peer.ts';
import { signatureOf } from '../config-files.ts';
import { commit } from '../transaction.ts';
import { lockFile, releaseOwnLocks, withOwnLock } from './locks.ts';

const timeOf = (file: string) => fs.statSync(file).mtimeMs;

function takeOver(lock: string): void {
  fs.rmdirSync(lock);
  fs.mkdirSync(lock);
  fs.utimesSync(lock, new Date(), new Date(Date.now() + 1000));
}

test('a lock that is held stays fresh', async () => {
  const file = scratchForTest().write('a', '');
  const held = await lockFile(file);
  const taken = timeOf(`${file}.lock`);
  await vi.waitFor(() => expect(timeOf(`${file}.lock`)).toBeGreaterThan(taken), { timeout: 30_000 });
  held.release();
  expect(fs.existsSync(`${file}.lock`)).toBe(false);
});

test("a write whose lock has been taken over changes nothing, and leaves the other's lock", async () => {
  const scratch = scratchForTest();
  const files = ['a', 'b'].map((name) => scratch.write(name, 'old'));
  const [first, second] = files.map((file) => `${file}.lock`) as [string, string];
  fs.mkdirSync(second);
  const writes = files.map((file) => ({
    path: file,
    lockAs: [file],
    bytes: 'new',
    signature: signatureOf(file),
    mode: 0,
  }));
  const writing = commit(writes, path.join(scratch.root, 'pending.json'));
  await vi.waitFor(() => fs.statSync(first));
  await new Promise(setImmediate);
  takeOver(first);
  fs.rmdirSync(second);
  await expect(writing).rejects.toMatchObject({ code: 'stale' });
  expect([...files.map(scratch.read), fs.existsSync(first)]).toEqual(['old', 'old', true]);
});

test("a lock in this process's name that this thread does not hold is a dead thread's", async () => {
  const scratch = scratchForTest();
  const [dead, foreign] = [
    scratch.write('tare/a.lock', `${process.pid}`),
    scratch.write('tare/b.lock', `${process.ppid}`),
  ];
  const order: string[] = [];
  const work = (name: string) =>
    withOwnLock(dead.replace('.lock', ''), async () => {
      order.push(name);
      await new Promise((resolve) => setTimeout(resolve, 100));
      order.push(name);
    });
  await Promise.all([work('one'), work('other')]);
  expect([order[0], order[2]]).toEqual([order[1], order[3]]);

  scratch.write(dead, `${process.pid}`);
  releaseOwnLocks(scratch.environment.dataDir);
  expect([dead, foreign].map((lock) => fs.existsSync(lock))).toEqual([false, true]);
});
