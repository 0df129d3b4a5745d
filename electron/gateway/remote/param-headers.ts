import { entriesOf, isString, itemsOf, valueAt } from '../../base/json.ts';

const PLAIN = /^[!-~](?:[ -~]*[!-~])?$/;

const encoded = (text: string): string =>
  PLAIN.test(text) && !text.startsWith('=?base64?') ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;

function headersOf(schema: unknown, value: unknown): [string, string][] {
  const name = valueAt(schema, 'x-mcp-header');
  if (value === undefined || value === null) return [];
  if (isString(name) && typeof value !== 'object') return [[`Mcp-Param-${name}`, encoded(String(value))]];
  return entriesOf(valueAt(schema, 'properties')).flatMap(([key, inner]) => headersOf(inner, valueAt(value, key)));
}

/** In revision 2026-07-28 a tool may ask for arguments to be repeated in headers, which a client on stdio cannot do. */
export class ParamHeaders {
  private readonly schemas = new Map<unknown, unknown>();

  noteTools(result: unknown): void {
    for (const tool of itemsOf(valueAt(result, 'tools'))) {
      this.schemas.set(valueAt(tool, 'name'), valueAt(tool, 'inputSchema'));
    }
  }

  ofCall(params: unknown): Record<string, string> {
    return Object.fromEntries(headersOf(this.schemas.get(valueAt(params, 'name')), valueAt(params, 'arguments')));
  }
}
