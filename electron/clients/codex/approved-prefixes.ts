// Codex tells the model every command that a `rules/*.rules` file allows. Its rules on tools are not sent.
import type { Problem } from '../../../shared/inventory/inventory.ts';
import { isString } from '../../base/json.ts';
import { parseJsonc } from '../../files/jsonc/parse.ts';
import type { Config } from './config.ts';
import { neverAsks } from './rules.ts';

const HEADING = '## Approved command prefixes\nThe following prefix rules have already been approved: ';
const CUT = '...\n[Some commands were truncated]';
const MOST_PREFIXES = 100;
const MOST_CHARACTERS = 5000;

const STRING = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`;
const STRING_OR_COMMENT = new RegExp(`(${STRING})|#.*`, 'g');
const RULE = new RegExp(String.raw`^prefix_rule\(((?:${STRING}|[^()"'])*)\)`, 'gm');
const WORDS = String.raw`(?:${STRING}|[\s,])`;
const PATTERN = new RegExp(String.raw`\bpattern\s*=\s*(\[(?:${WORDS}|\[${WORDS}*\])*\])`);
const NOT_ALLOWED = /\bdecision\s*=\s*["'](?:prompt|forbidden)/;

/** One prefix for each choice of its first word. Undefined where the pattern is more than a plain list. */
function prefixesOf(rule: string): string[][] | undefined {
  const { value } = parseJsonc(PATTERN.exec(rule)?.[1] ?? '');
  if (!Array.isArray(value)) return undefined;
  const [first, ...rest] = value;
  const words = rest.map((word) => (Array.isArray(word) ? `[${word.join('|')}]` : String(word)));
  return [first]
    .flat()
    .filter(isString)
    .map((command) => [command, ...words]);
}

function listOf(prefixes: string[][]): string {
  const lines = prefixes
    .toSorted((a, b) => a.length - b.length || a.join('').length - b.join('').length)
    .map((words) => `- [${words.map((word) => JSON.stringify(word)).join(', ')}]`);
  const distinct = [...new Set(lines)];
  const list = distinct.slice(0, MOST_PREFIXES).join('\n').slice(0, MOST_CHARACTERS);
  return list === distinct.join('\n') ? list : list + CUT;
}

/** The text is empty where no rule allows a command, or Codex never asks. */
export function approvedPrefixes({ site, layers }: Config): { text: string; problems: Problem[] } {
  if (neverAsks(layers)) return { text: '', problems: [] };
  const { join, dirname } = site.paths;
  const folders = layers.filter(({ scope }) => scope !== 'plugin').map(({ file }) => join(dirname(file), 'rules'));
  const files = [...new Set(folders)].flatMap((folder) =>
    site.files.list(folder).flatMap((name) => (name.endsWith('.rules') ? [join(folder, name)] : [])),
  );
  const problems: Problem[] = [];
  const prefixes = files.flatMap((file) => {
    const source = (site.files.text(file).text ?? '').replace(STRING_OR_COMMENT, '$1');
    const rules = [...source.matchAll(RULE)].map(([, rule = '']) => (NOT_ALLOWED.test(rule) ? [] : prefixesOf(rule)));
    if (rules.filter(Boolean).length < (source.match(/prefix_rule\s*\(/g)?.length ?? 0)) {
      const message = 'Codex sends each command that this file allows. Tare counts only those written as plain lists.';
      problems.push({ kind: 'notice', file, message });
    }
    return rules.flatMap((found) => found ?? []);
  });
  return { text: prefixes.length > 0 ? `\n${HEADING}${listOf(prefixes)}` : '', problems };
}
