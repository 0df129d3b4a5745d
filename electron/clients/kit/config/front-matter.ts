import { load } from 'js-yaml';
import { isObject, type JsonObject } from '../../../base/json.ts';
import type { TextFile } from '../../../files/config-files.ts';

const FRONT_MATTER = /^\uFEFF?---[ \t]*\r?\n(.*?)(?<=\n)---/s;

const frontMatterOf = (text: string | null): string => FRONT_MATTER.exec(text ?? '')?.[1] ?? '';

/** A value with a colon in it, as descriptions often have, which YAML does not allow without quotes. */
const UNQUOTED = /^(\w+)[ \t]*:[ \t]*([^\s"'].*:.*)$/gm;

const parsed = new WeakMap<TextFile, JsonObject>();

function parse(yaml: string): JsonObject | undefined {
  try {
    const value = load(yaml);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The settings above an agent's prompt. Claude Code and OpenCode both try again with such values quoted. */
export function settingsOf(file: TextFile): JsonObject {
  const known = parsed.get(file);
  if (known) return known;
  const yaml = frontMatterOf(file.text);
  const value =
    parse(yaml) ?? parse(yaml.replace(UNQUOTED, (_line, key, text) => `${key}: ${JSON.stringify(text)}`)) ?? {};
  parsed.set(file, value);
  return value;
}

export const bodyOf = (text: string): string => text.replace(FRONT_MATTER, '');
