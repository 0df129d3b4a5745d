/** US dollars for a million tokens, by the size of the request. The smallest first. */
export type Rate = { above: number; price: number }[];

/** What a model's maker asks for input. */
export interface ListPrice {
  input: Rate;
  /** Null where none is listed for input that is read from the cache. */
  cached: Rate | null;
  /** Where and when it is from, to follow "from". */
  source: string;
}

export const priceAt = (rate: Rate | null | undefined, request: number): number | null =>
  rate?.findLast(({ above }) => above === 0 || request > above)?.price ?? null;
