import type { RawTool } from '../../mcp/protocol/listing.ts';
import { type Shape, shapeOf } from './shape.ts';
import { LONGEST_WARNING, summaryOf } from './summary.ts';

// An operation as one line of its group's description.

const LONGEST_SUMMARY = 80;
/** A nested object with more names than this is left to its whole definition. */
const MOST_FIELDS = 10;

const spelled = (name: string): string => (/^[\w$.-]+$/.test(name) ? name : JSON.stringify(name));

function fieldsOf(shape: Shape, depth: number): string {
  const fields = [...shape.fields].map(([name, field]) => {
    const type = typeOf(field, depth);
    return `${spelled(name)}${shape.required.has(name) ? '' : '?'}${type === 'string' ? '' : `: ${type}`}`;
  });
  return [...fields, ...(shape.isOpen ? ['…'] : [])].join(', ');
}

/** `depth` counts the objects around it, and `lists` the lists since the last of those. */
export function typeOf(shape: Shape, depth: number, lists = 0): string {
  const { choices } = shape;
  if (choices) return choices.map((choice) => JSON.stringify(choice).replaceAll('"', "'")).join('|');
  const types = shape.types.filter((type) => type !== 'null');
  const written = types.map((type) => {
    if (type === 'array') return lists < 2 ? `[${typeOf(shape.items, depth, lists + 1)}]` : 'array';
    const isShown = type === 'object' && depth === 0 && shape.fields.size > 0 && shape.fields.size <= MOST_FIELDS;
    return isShown ? `{${fieldsOf(shape, depth + 1)}}` : type;
  });
  return written.join('|') || 'any';
}

const signatureOf = (tool: RawTool): string => `${spelled(tool.name)}(${fieldsOf(shapeOf(tool.inputSchema), 0)})`;

/** `edit_file(path, edits: [{oldText, newText}], dryRun?: boolean): Make line-based edits` */
export function lineOf(tool: RawTool): string {
  const summary = summaryOf(tool.description, LONGEST_SUMMARY);
  return signatureOf(tool) + (summary && `: ${summary}`);
}

/** The most that its line can take, whatever the description. */
export const roomFor = (tool: RawTool): number =>
  signatureOf(tool).length + ': \n'.length + LONGEST_SUMMARY + LONGEST_WARNING;
