import type { Listed } from './listed.ts';

/** Every deferred tool costs its name, however many there are. */
export const NAMES: Listed = { shows: () => true, headings: [] };
