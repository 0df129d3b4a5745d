// The endpoint counts whole requests. A text's own count is what it adds to the smallest one.
import { ANTHROPIC_COUNTER } from '../../../shared/inventory/anthropic-counter.ts';
import { isObject, isString, type JsonObject, valueAt } from '../json.ts';
import type { Counter, Size } from './counter.ts';

export interface ToolDefinition {
  name: string;
  description: string;
  input_schema: JsonObject;
}

/** A request with one message. */
export interface Question {
  model: string;
  text: string;
  tools?: ToolDefinition[];
}

export interface Endpoint {
  /** Null where it rejects the tools. While the answer is not known yet, any number. */
  ask(question: Question): number | null;
  /** Changes whenever counts that were made with it may have been such numbers. */
  round: number;
}

const DEFAULT_MODEL = 'claude-opus-5-6';
const ONE_TOKEN = 'a';
const SCHEMA_KEYS = ['input_schema', 'parameters', 'parametersJsonSchema'];

/** Without what a cloud provider or a client puts around the name. */
export const modelToCountWith = (model: string | null): string =>
  /claude-[a-z\d.@-]+?(?=-v\d|[^a-z\d.@-]|$)/i.exec(model ?? '')?.[0].replace(/[.@]/g, '-') ?? DEFAULT_MODEL;

function definitionIn(text: string): ToolDefinition | undefined {
  if (!/^\{"(?:name|type)":/.test(text)) return undefined;
  try {
    const whole: unknown = JSON.parse(text);
    const tool = valueAt(whole, 'function') ?? whole;
    const [name, description = ''] = [valueAt(tool, 'name'), valueAt(tool, 'description')];
    const schema = SCHEMA_KEYS.map((key) => valueAt(tool, key)).find(isObject);
    return isString(name) && isString(description) && schema ? { name, description, input_schema: schema } : undefined;
  } catch {
    return undefined;
  }
}

/** A definition counts as the provider spells it out. `scale` is for the client's own texts, which Tare does not have. */
export function anthropicCounter({ ask, round }: Endpoint, model: string, scale: (size: Size) => number): Counter {
  const withTools = (...tools: ToolDefinition[]): number | null => ask({ model, text: ONE_TOKEN, tools });
  const probe = (name: string): ToolDefinition => ({ name, description: name, input_schema: { type: 'object' } });
  const bare = ask({ model, text: ONE_TOKEN }) ?? 0;
  const [one, two] = [withTools(probe('a')) ?? 0, withTools(probe('a'), probe('b')) ?? 0];
  const beforeTools = one - (two - one);
  const count = (text: string): number => {
    // The endpoint rejects a message of white space alone.
    if (text.trim() === '') return Math.sign(text.length);
    const tool = definitionIn(text);
    const asTool = tool ? withTools(tool) : null;
    return Math.max(0, asTool === null ? (ask({ model, text }) ?? 0) - bare + 1 : asTool - beforeTools);
  };
  const template = { count, fixed: Math.max(0, beforeTools - bare) };
  return { id: ANTHROPIC_COUNTER, basis: `${model} ${round}`, count, scale, template };
}
