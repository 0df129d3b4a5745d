export interface KnownModel {
  window: number;
  counter: string;
  /** The counter is the model's own tokenizer. */
  exact: boolean;
  /** The most tools that its provider takes in one request. */
  toolLimit?: number;
}

const claude = (window: number, counter: string): KnownModel => ({ window, counter, exact: false });
const openai = (window: number): KnownModel => ({ window, counter: 'o200k', exact: true, toolLimit: 128 });

/** The first match wins. Opus 4.7 brought a tokenizer that needs more tokens for the same text. */
const MODELS: ReadonlyArray<readonly [RegExp, KnownModel]> = [
  [/claude-(?:3|(?:opus|sonnet|haiku)-4(?:[-.][0-6](?!\d)|-\d{8}|$|\[|@))/, claude(200_000, 'claude-legacy')],
  [/claude-(?:opus|sonnet|haiku|fable|mythos)-[4-9]/, claude(1_000_000, 'claude')],
  // As much of the window as Codex uses by default. Their tokenizer is not known to be o200k.
  [/gpt-6/, { window: 272_000, counter: 'o200k', exact: false }],
  [/gemini-[2-9]/, { window: 1_048_576, counter: 'o200k', exact: false }],
  [/gpt-5/, openai(400_000)],
  [/grok-4\.[56]/, { window: 500_000, counter: 'o200k', exact: false }],
  [/gpt-4\.1/, openai(1_047_576)],
  [/gpt-4o|gpt-oss/, openai(128_000)],
  [/(?:^|\/)o[134](?:$|-)/, openai(200_000)],
];

export function knownModel(id: string | null): KnownModel | undefined {
  const name = id?.toLowerCase() ?? '';
  const model = MODELS.find(([pattern]) => pattern.test(name))?.[1];
  return model && name.endsWith('[1m]') ? { ...model, window: 1_000_000 } : model;
}
