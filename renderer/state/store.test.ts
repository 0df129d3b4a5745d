import { expect, test } from 'vitest';
import { receiveView, useStore } from './store.ts';

test('a reply that arrives after a newer view does not replace it', () => {
  const [reply, withHistory, later] = [1, 2, 3].map((serial) => ({ serial, inventory: null }));
  receiveView(withHistory);
  receiveView(reply);
  expect(useStore.getState().view).toBe(withHistory);
  receiveView(later);
  expect(useStore.getState().view).toBe(later);
});
