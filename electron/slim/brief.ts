import type { JsonObject } from '../base/json.ts';
import type { RawTool } from '../mcp/protocol/listing.ts';
import { typeOf } from './schemas/line.ts';
import { type Shape, shapeOf } from './schemas/shape.ts';
import { summaryOf } from './schemas/summary.ts';
import { trimTool } from './schemas/trim.ts';

// A tool under its own name, in few words. Only keywords that every provider takes are written.

const LONGEST_SUMMARY = 120;
/** In characters. Shortening a definition of this size would save less than a look at the whole costs. */
const SMALL = 200;
const LEAST_SAVING = 20;
/** A list inside this many lists takes any item. */
const DEEPEST_LIST = 3;

function briefSchema(shape: Shape, isRequired: boolean, lists = 0): JsonObject {
  const typed = (type: string): JsonObject =>
    type === 'array'
      ? { type, items: lists < DEEPEST_LIST ? briefSchema(shape.items, isRequired, lists + 1) : {} }
      : { type };
  const { choices } = shape;
  // Leaving an optional argument out says what null would.
  const [type, ...others] = shape.types.filter((one) => isRequired || one !== 'null');
  if (type === undefined) return {};
  if (others.length > 0) return { anyOf: [type, ...others].map(typed) };
  return choices ? { type, enum: choices } : typed(type);
}

/** Where no call can do without the names inside a list, they are given in words, which take half of what a schema does. */
function argumentSchema(shape: Shape, isRequired: boolean): JsonObject {
  const nested = isRequired && shape.types.includes('array') ? typeOf(shape, 0) : '';
  return { ...briefSchema(shape, isRequired), ...(nested.includes('{') && { description: nested }) };
}

function inputSchemaOf(shape: Shape): JsonObject {
  const { fields, required } = shape;
  return {
    type: 'object',
    properties: Object.fromEntries(
      [...fields].map(([name, field]) => [name, argumentSchema(field, required.has(name))]),
    ),
    ...(required.size > 0 && { required: [...required] }),
    ...(shape.isOpen && fields.size > 0 && { additionalProperties: true }),
  };
}

const sizeOf = ({ description, inputSchema }: RawTool): number => JSON.stringify([description, inputSchema]).length;

/** Undefined for a tool that is small already. `described`: a person wrote its description, so that stays. */
export function briefTool(tool: RawTool, described = false): { tool: RawTool; saved: number } | undefined {
  const size = sizeOf(trimTool(tool));
  if (size <= SMALL) return undefined;
  const description = described ? tool.description : summaryOf(tool.description, LONGEST_SUMMARY);
  const short = { ...tool, description, inputSchema: inputSchemaOf(shapeOf(tool.inputSchema)) };
  const saved = size - sizeOf(short);
  return saved >= LEAST_SAVING ? { tool: short, saved } : undefined;
}
