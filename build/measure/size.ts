import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import type { Size } from '../../electron/base/counters/counter.ts';
import type { MeasuredTool } from '../../electron/clients/kit/measured.ts';
import type { Sent } from '../../electron/clients/kit/verify/request.ts';

export const sizeOf = (text: string): Size => ({ tokens: countTokens(text), chars: text.length });

export function subtract(whole: Size, ...parts: Size[]): Size {
  return {
    tokens: parts.reduce((left, part) => left - part.tokens, whole.tokens),
    chars: parts.reduce((left, part) => left - part.chars, whole.chars),
  };
}

/** The definitions in a request, by name. */
export function definitionsOf(sent: Sent): Map<string, MeasuredTool> {
  return new Map(sent.tools.map(({ name, json }) => [name, { name, ...sizeOf(json) }]));
}

/** Fails where a client no longer sends what a measurement rests on. */
export function found<T>(value: T | null | undefined, what: string): T {
  if (value === null || value === undefined) throw new Error(`The client's request has no ${what}.`);
  return value;
}
