import { formatCount } from './format.ts';

/** In tokens. Under the least, the note on what is missing would leave no room for the result. */
export const CAP_RANGE = { least: 200, most: 1_000_000 } as const;

export const CAP_VALUES = `a whole number of tokens from ${formatCount(CAP_RANGE.least)} to ${formatCount(CAP_RANGE.most)}`;

/** The cap that a person wrote, such as 4000 or 4,000. Undefined where it is none. */
export function capIn(text: string): number | undefined {
  const tokens = /^(?:\d+|\d{1,3}(?:,\d{3})+)$/.test(text.trim()) ? Number(text.replaceAll(',', '')) : 0;
  return tokens >= CAP_RANGE.least && tokens <= CAP_RANGE.most ? tokens : undefined;
}

/** To spread into settings. With no cap there is no key, since settings are compared strictly. */
export const capField = (maxResult: number | undefined): { maxResult?: number } =>
  maxResult === undefined ? {} : { maxResult };

export const capWords = (maxResult: number): string => `results capped at ${formatCount(maxResult)} tokens`;
