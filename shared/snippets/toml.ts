import { parse, TomlError } from 'smol-toml';
import { readJson } from './json.ts';
import { type PastedServer, SnippetError } from './result.ts';

export const TOML_TABLE = /^[ \t]*\[[ \t]*mcp_servers\b/m;

/** The tables of Codex and Grok. */
export function readToml(text: string): PastedServer[] {
  try {
    return readJson(JSON.stringify({ mcp_servers: parse(text).mcp_servers }), false);
  } catch (error) {
    if (error instanceof SnippetError) throw new SnippetError(0, error.message);
    if (!(error instanceof TomlError)) throw error;
    const above = text.split('\n', error.line - 1).reduce((length, line) => length + line.length + 1, 0);
    // The library's own message quotes the line.
    throw new SnippetError(
      above + error.column - 1,
      'this is not valid TOML. Put text in straight quotes, and take out any "...".',
    );
  }
}
