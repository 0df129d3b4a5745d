import type { Problem, Scope, Source } from '../../../shared/inventory.ts';
import { pathsOf } from '../../environment.ts';
import { isBlank, type Parsed, parseJsonc } from '../../files/jsonc-parse.ts';
import { valueAt } from '../../json.ts';
import type { Site } from '../client.ts';
import { Expansion } from '../expansion.ts';
import { brokenFile } from '../problems.ts';
import { typeFlaw } from './config-check.ts';
import { globalFolder, INLINE_CONFIG, locate, type Major } from './locations.ts';

export interface Layer extends Source {
  value: unknown;
}

export interface Config {
  site: Site;
  major: Major;
  /** Lowest priority first. */
  layers: Layer[];
  /** Every place that is read, with or without a file there. */
  sources: Source[];
  problems: Problem[];
}

export const VARIABLE = /\{(env|file):([^}]+)\}/g;

/** An unset variable gives "". A file is relative to the config that names it. */
export function expansionIn(site: Site, folderOf: (written: string) => string): Expansion {
  const { variables, home, platform } = site.environment;
  const { resolve } = pathsOf(platform);
  return new Expansion((text, note) =>
    text.replace(VARIABLE, (written, kind: string, name: string) => {
      const file = (): string => resolve(folderOf(written), name.replace(/^~(?=\/)/, home));
      const fromEnvironment = Object.hasOwn(variables, name) ? variables[name] : undefined;
      const value = kind === 'env' ? fromEnvironment : site.files.text(file()).text?.trim();
      // People keep a value in a file of its own because it is secret.
      note(kind === 'env' ? name : `the secret file ${name}`, value);
      return value ?? '';
    }),
  );
}

export const folderOf = ({ environment, project }: Site, source: Source): string =>
  source.scope === 'environment' ? project : pathsOf(environment.platform).dirname(source.file);

/** OpenCode expands variables before it parses, so one may stand unquoted, as in `"enabled": {env:ON}`. */
function parseExpanded(site: Site, source: Source, text: string): Parsed {
  const expansion = expansionIn(site, () => folderOf(site, source));
  const bare = /"(?:[^"\\\n]|\\.)*"|\{(?:env|file):[^}]+\}/g;
  return parseJsonc(text.replace(bare, (match) => (match.startsWith('"') ? match : expansion.text(match))));
}

function readLayer(site: Site, major: Major, source: Source, problems: Problem[]): Layer[] {
  const inline = site.environment.variables[INLINE_CONFIG] ?? '';
  const file = source.scope === 'environment' ? { ...parseJsonc(inline), text: inline } : site.files.json(source.file);
  const { text } = file;
  const { value, error } =
    file.error && text?.search(VARIABLE) !== -1 && text ? parseExpanded(site, source, text) : file;
  const effect = major === 1 ? 'OpenCode 1 refuses to start.' : 'OpenCode 2 ignores all of it.';
  if (error) problems.push(brokenFile(source.file, file.error ?? error, effect));
  else if (major === 1 && text?.trim() && isBlank(text)) {
    const message = `This file holds only comments. ${effect} Add {} to it.`;
    problems.push({ kind: 'notice', file: source.file, message });
  }
  const flaw = major === 1 ? typeFlaw(value) : undefined;
  if (flaw) problems.push({ kind: 'broken', file: source.file, message: `${flaw}. Until that is mended, ${effect}` });
  return value === undefined ? [] : [{ ...source, value }];
}

export function readConfig(site: Site, major: Major): Config {
  const problems: Problem[] = [];
  const sources = locate(site, major);
  const layers = sources.flatMap((source) => readLayer(site, major, source, problems));
  return { site, major, layers, sources, problems };
}

/** The value from the highest layer that sets it. */
export function setting(config: Config, ...path: string[]): unknown {
  return config.layers.map((layer) => valueAt(layer.value, ...path)).findLast((value) => value !== undefined);
}

/** The file that takes a scope's changes: the one with the last word among those that are there. */
export function fileFor({ site, major, sources }: Config, scope: Scope): string {
  const { join, sep } = pathsOf(site.environment.platform);
  const folder = scope === 'user' ? globalFolder(site, major) : site.project;
  const present = sources.filter((source) => source.scope === scope && site.files.json(source.file).exists);
  // A file further up holds for other folders too, which nobody asked for.
  const own = present.filter(({ file }) => file.startsWith(folder + sep) && !file.endsWith(`${sep}config.json`));
  return own.at(-1)?.file ?? join(folder, 'opencode.json');
}
