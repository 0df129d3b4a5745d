import { load } from 'js-yaml';
import { isObject, type JsonObject } from '../../../base/json.ts';
import type { TextFile } from '../../../files/config-files.ts';

const FRONT_MATTER = /^\uFEFF?---[ \t]*\r?\n(.*?)(?<=\n)---/s;

/** The same, where three dashes end it even within a line. */
export const EAGER_FRONT_MATTER = /^\uFEFF?---[ \t]*\r?\n(.*?)---/s;

export const frontMatterOf = (text: string | null, pattern = FRONT_MATTER): string =>
  pattern.exec(text ?? '')?.[1] ?? '';

/** A value with a colon in it, as descriptions often have, which YAML does not allow without quotes. */
const UNQUOTED = /^(\w+)[ \t]*:[ \t]*([^\s"'].*:.*)$/gm;

/** The same for any other sign that YAML would act on, as in `argument-hint: [file] [line]`. */
const WITH_SIGNS = /^([\w-]+):[ \t]+(?=.*(?:[{}[\]*&#!%@`]|: ))([^\s"'].*)$/gm;

const parsed = new WeakMap<TextFile, { pattern: RegExp; value: JsonObject }>();

/** A key and its text, in which nothing means anything to YAML. */
const PLAIN = /^([a-z][\w-]*): (?!(?:true|false|null)$)([a-z][^:#\t\r]*(?<! ))$/i;

/** Most headers are such lines alone, and the parser would take a fifth of the time that hundreds of skills cost. */
function plainLines(yaml: string): JsonObject | undefined {
  const lines = yaml.split('\n').filter(Boolean);
  const entries = lines.map((line) => PLAIN.exec(line)?.slice(1));
  return entries.every((entry) => entry !== undefined) ? Object.fromEntries(entries) : undefined;
}

function parse(yaml: string): JsonObject | undefined {
  try {
    // Of a key that stands twice, the last counts.
    const value = load(yaml, { json: true });
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The settings above an agent's prompt. Claude Code and OpenCode both try again with such values quoted. */
export function settingsOf(file: TextFile, pattern = FRONT_MATTER): JsonObject {
  const known = parsed.get(file);
  if (known?.pattern === pattern) return known.value;
  const yaml = frontMatterOf(file.text, pattern);
  const quoted = (lines: RegExp): string =>
    yaml.replace(lines, (_line, key, text) => `${key}: ${JSON.stringify(text)}`);
  const value = plainLines(yaml) ?? parse(yaml) ?? parse(quoted(UNQUOTED)) ?? parse(quoted(WITH_SIGNS)) ?? {};
  parsed.set(file, { pattern, value });
  return value;
}

export const bodyOf = (text: string, pattern = FRONT_MATTER): string => text.replace(pattern, '');
