import type { ListPrice } from '../../../shared/inventory/list-price.ts';
import { listedModel } from './model-table.ts';

interface Family {
  /** For a model that the data set lacks, or has no window for. */
  window: number;
  counter: string;
  /** The counter is the model's own tokenizer. */
  exact: boolean;
  /** The most tools that its provider takes in one request. */
  toolLimit?: number;
}

export interface KnownModel extends Family {
  price: ListPrice | null;
}

const estimated = (window: number, counter = 'o200k'): Family => ({ window, counter, exact: false });
const openai = (window: number): Family => ({ window, counter: 'o200k', exact: true, toolLimit: 128 });

/** The first match wins. Opus 4.7 brought a tokenizer that needs more tokens for the same text. */
const FAMILIES: ReadonlyArray<readonly [RegExp, Family]> = [
  [/claude-(?:3|(?:opus|sonnet|haiku)-4(?:[-.][0-6](?!\d)|-\d{8}|$|\[|@))/, estimated(200_000, 'claude-legacy')],
  [/claude-(?:opus|sonnet|haiku|fable|mythos)-[4-9]/, estimated(1_000_000, 'claude')],
  // Their tokenizer is not known to be o200k.
  [/gpt-6/, estimated(1_050_000)],
  [/gemini-[2-9]/, estimated(1_048_576)],
  [/gpt-5/, openai(400_000)],
  [/grok-4\.[5-9]/, estimated(500_000)],
  [/gpt-4\.1/, openai(1_000_000)],
  [/gpt-4o|gpt-oss/, openai(128_000)],
  [/(?:^|\/)o[134](?:$|-)/, openai(200_000)],
];

/** The data set takes these for the models that they are priced like. By models.dev, their window is smaller. */
const CHAT = { names: /^gpt-5.*-chat(?:-latest)?$/, window: 128_000 };

const reported = (input: number, cached: number): ListPrice => ({
  input: [{ above: 0, price: input }],
  cached: [{ above: 0, price: cached }],
  source: 'Claude Code 2.1.358, as it reported them on 2026-12-31',
});

/** Newer than the data set. Claude Code prints a turn's cost at list prices with `--output-format json`. */
const LATER_PRICES: ReadonlyMap<string, ListPrice> = new Map([
  ['claude-opus-5-6', reported(4, 0.2)],
  ['claude-sonnet-5-6', reported(2, 0.1)],
  ['claude-fable-5-2', reported(8, 0.2)],
]);

/** Without what providers and clients put around it, as in "bedrock/us.anthropic.NAME-v1:0" and "NAME[1m]". */
const makersName = (id: string): string => id.replace(/^.*(?:\/|anthropic\.)|(?:-v\d(?::\d)?)?(?:\[1m\]|#.*)?$/g, '');

export function knownModel(id: string | null, now = Date.now()): KnownModel | undefined {
  const written = id?.toLowerCase() ?? '';
  const name = makersName(written);
  const listed = listedModel(name, now);
  const family = FAMILIES.find(([pattern]) => pattern.test(written))?.[1];
  const window = CHAT.names.test(name) ? CHAT.window : (listed?.window ?? family?.window);
  if (window === undefined) return undefined;
  return {
    ...(family ?? estimated(window)),
    window: written.endsWith('[1m]') ? 1_000_000 : window,
    price: listed?.price ?? LATER_PRICES.get(name.replaceAll('.', '-')) ?? null,
  };
}
