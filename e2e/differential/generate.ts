import fc from 'fast-check';
import { dump } from 'js-yaml';
import { listingServer } from '../clients/configure.ts';
import { plainTool } from '../support/workbench.ts';

export const SERVERS = ['s', 's-t', 'u.v'];
export const TOOLS = ['get_a', 'get_b', 'put.c'];

/** Contents by path. */
export type Files = Record<string, object | string | undefined>;

/** How to make up one program's config. */
export interface Generator {
  /** The user's and the managed files, by their path in the scratch folder `root`. A project may be filed under any of `folders`. */
  shared(root: string, folders: string[]): fc.Arbitrary<Files>;
  /** One project's files, by their path from the folder above its repository. */
  own: fc.Arbitrary<Files>;
}

/** Each entry lists a tool named after its place too, which shows whose entry won. */
export function commandOf(server: string, place: string): string[] {
  const tools = [...TOOLS, `from_${place}`].map(plainTool);
  return listingServer({ tools, instructions: server });
}

export const draw = <Value>(arbitrary: fc.Arbitrary<Value>, seed: number): Value =>
  fc.sample(arbitrary, { seed, numRuns: 1, unbiased: true })[0] as Value;

/** Undefined otherwise, which JSON leaves out. */
export const sometimes = <Value>(percent: number, arbitrary: fc.Arbitrary<Value>): fc.Arbitrary<Value | undefined> =>
  fc.oneof({ weight: percent, arbitrary }, { weight: 100 - percent, arbitrary: fc.constant(undefined) });

export const some = <Item>(item: fc.Arbitrary<Item>, maxLength = 3): fc.Arbitrary<Item[]> =>
  fc.array(item, { minLength: 1, maxLength });

export const keyed = (key: fc.Arbitrary<string>, value: fc.Arbitrary<unknown>, most = 3): fc.Arbitrary<object> =>
  some(fc.tuple(key, value), most).map(Object.fromEntries);

export const eachOf = (keys: string[], value: (key: string) => fc.Arbitrary<unknown>): fc.Arbitrary<object> =>
  fc.record(Object.fromEntries(keys.map((key) => [key, value(key)])));

export const words = (text: string): fc.Arbitrary<string> => fc.constantFrom(...text.trim().split(/\s+/));

/** Now and then with one of these keys laid over it, most of which the client turns down. */
export const spoilt = (percent: number, sound: fc.Arbitrary<object>, flaws: object[]): fc.Arbitrary<object> =>
  fc.tuple(sound, sometimes(percent, fc.constantFrom(...flaws))).map(([value, flaw]) => ({ ...value, ...flaw }));

export const markdown = (settings: object): string => `---\n${dump(settings, { skipInvalid: true })}---\nWork.\n`;
