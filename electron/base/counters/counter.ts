import { ANTHROPIC_COUNTER } from '../../../shared/inventory/anthropic-counter.ts';
import type { CounterInfo } from '../../../shared/inventory/inventory.ts';
import { TareError } from '../errors.ts';
import { anthropicCounter, type Endpoint, modelToCountWith } from './anthropic.ts';
import { knownModel } from './models.ts';
import { inQwenTemplate, QWEN_FACTOR, QWEN_TEMPLATE_TOKENS } from './qwen.ts';

/** The size of a text that Tare does not keep. `tokens` is its o200k count. */
export interface Size {
  tokens: number;
  chars: number;
}

export interface Counter {
  id: string;
  /** All else that its counts depend on. */
  basis?: string;
  count(text: string): number;
  /** For a text of which only the size was kept. */
  scale(size: Size): number;
  /** Where the model's own template spells a definition out in its own way: its count, and what is added once. */
  template?: { count(json: string): number; fixed: number };
}

export type Vocabulary = 'o200k' | 'qwen';

export type Vocabularies = Record<Vocabulary, (text: string) => number> & { anthropic?: Endpoint };

/** How far single servers were from the factor for Claude, as factors of the estimate. */
const CLAUDE_RANGE: [number, number] = [1.57 / 1.7, 1.94 / 1.7];

const FACTORS = new Map([
  ['o200k', 1],
  ['claude', 1.7],
  ['claude-legacy', 1.3],
]);

/** All but chars:N. */
export const NAMED_COUNTERS: readonly string[] = [...FACTORS.keys(), 'qwen', ANTHROPIC_COUNTER];

const divisorOf = (id: string): number => Number(/^chars:(\d*\.?\d+)$/.exec(id)?.[1] ?? 0);

export const isCounter = (id: string): boolean => NAMED_COUNTERS.includes(id) || divisorOf(id) > 0;

export function assertCounter(id: string): void {
  if (isCounter(id)) return;
  throw new TareError(
    'usage',
    `There is no counter "${id}". Use ${NAMED_COUNTERS.join(', ')}, or chars:N with a number, such as chars:3.5.`,
  );
}

/** The estimate that stands in where the endpoint cannot be asked. */
const estimateFor = (model: string | null): string => knownModel(modelToCountWith(model))?.counter ?? 'claude';

export function counterOf(id: string, vocabularies: Vocabularies, model: string | null = null): Counter {
  const { o200k, qwen, anthropic } = vocabularies;
  if (id === ANTHROPIC_COUNTER) {
    const estimate = counterOf(estimateFor(model), vocabularies);
    return anthropic ? anthropicCounter(anthropic, modelToCountWith(model), estimate.scale) : estimate;
  }
  if (id === 'qwen') {
    const template = { count: (json: string) => qwen(inQwenTemplate(json)), fixed: QWEN_TEMPLATE_TOKENS };
    return { id, count: qwen, scale: (size) => Math.round(size.tokens * QWEN_FACTOR), template };
  }
  const factor = FACTORS.get(id);
  if (factor !== undefined) {
    return { id, count: (text) => Math.round(o200k(text) * factor), scale: (size) => Math.round(size.tokens * factor) };
  }
  const divisor = divisorOf(id);
  return { id, count: (text) => Math.ceil(text.length / divisor), scale: (size) => Math.ceil(size.chars / divisor) };
}

/** `exact`: the model is known to use o200k. */
export function describeCounter(id: string, model: string | null, exact: boolean): CounterInfo {
  if (id === ANTHROPIC_COUNTER) {
    const basis = `Counted by Anthropic's endpoint for ${modelToCountWith(model)}. The client's own texts, such as its built-ins, are an estimate: the o200k count × ${FACTORS.get(estimateFor(model))}.`;
    return { id, estimate: !/claude-/i.test(model ?? ''), basis };
  }
  if (id === 'qwen') {
    const basis = `Servers are counted with Qwen3's vocabulary and chat template; built-ins are an estimate, the o200k count × ${QWEN_FACTOR}.`;
    return { id, estimate: !/qwen/i.test(model ?? ''), basis };
  }
  const factor = FACTORS.get(id);
  if (factor === undefined)
    return { id, estimate: true, basis: `An estimate: characters ÷ ${divisorOf(id)}, rounded up.` };
  if (factor !== 1) {
    return {
      id,
      estimate: true,
      range: CLAUDE_RANGE,
      basis: `An estimate: the o200k count × ${factor}, as Claude's tokenizer is not public.`,
    };
  }
  if (exact) return { id, estimate: false, basis: 'Counted with o200k, the tokenizer of this model.' };
  const doubt = model === null ? 'no model is named' : `${model} may use another tokenizer`;
  return { id, estimate: true, basis: `An estimate: counted with o200k, and ${doubt}.` };
}
