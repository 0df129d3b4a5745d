import type { Listed } from './listed.ts';

/** Every deferred tool costs its name, however many there are. One that is found only by search has no line at all. */
export const NAMES: Listed = { shows: (tool) => tool.deferred?.tokens !== 0, winners: null, headings: [] };
