import { once } from '../../../shared/base/once.ts';
import type { Problem, Scope, Source } from '../../../shared/inventory/inventory.ts';
import { memoized } from '../../base/collections.ts';
import { variableIn } from '../../base/environment.ts';
import { entriesOf, isString, valueAt } from '../../base/json.ts';
import { isBlank, type Parsed, parseJsonc } from '../../files/jsonc/parse.ts';
import type { Site } from '../kit/client.ts';
import { Expansion } from '../kit/config/expansion.ts';
import { decidingLayer, type Layer } from '../kit/config/layers.ts';
import { brokenFile, misplacedServers, wrongEncoding } from '../kit/config/problems.ts';
import { counts } from '../kit/config/scopes.ts';
import { withAgentFiles } from './agent-files.ts';
import { agentFlaw, typeFlaw } from './config-check.ts';
import { flagsIn } from './flags.ts';
import { globalFolder, INLINE_CONFIG, locate, type Major } from './locations.ts';
import { type Starting, startingAgents } from './main-agent.ts';

export interface Config extends Starting {
  site: Site;
  major: Major;
  /** Lowest priority first. */
  layers: Layer[];
  /** Every place that is read, with or without a file there. */
  sources: Source[];
  problems: Problem[];
}

/** OpenCode 1 would add this key itself, and a file that Tare made could then not be taken back whole. */
export const SEED = { $schema: 'https://opencode.ai/config.json' };

export const VARIABLE = /\{(env|file):([^}]+)\}/g;

const ENV = /\{env:([^}]+)\}/g;
const FILE = /\{file:([^}]+)\}/g;

function fileIn({ environment, files, paths }: Site, folder: string, name: string): string | undefined {
  const file = paths.resolve(
    folder,
    name.replace(/^~(?=\/)/, () => environment.home),
  );
  return files.text(file).text?.trim();
}

/** An unset variable gives "". A file is relative to the config that names it, and its name may hold variables. */
export function expansionIn(site: Site, folderOf: (written: string) => string): Expansion {
  return new Expansion((text, note) => {
    const noted = (name: string, value: string | undefined, kind?: string): string => {
      note(name, value, kind);
      return value ?? '';
    };
    // People keep a value in a file of its own because it is secret.
    return text
      .replace(ENV, (_written, name: string) => noted(name, variableIn(site.environment, name)))
      .replace(FILE, (written, name: string) =>
        noted(`the secret file ${name}`, fileIn(site, folderOf(written), name), 'secret'),
      );
  });
}

export const folderOf = ({ paths, project, invocation }: Site, source: Source): string =>
  source.scope === 'environment' || source.file === invocation?.file ? project : paths.dirname(source.file);

/** OpenCode expands variables before it parses, so one may stand unquoted, as in `"enabled": {env:ON}`. */
function parseExpanded(site: Site, source: Source, text: string): Parsed {
  const expansion = expansionIn(site, () => folderOf(site, source));
  const bare = /"(?:[^"\\\n]|\\.)*"|\{(?:env|file):[^}]+\}/g;
  return parseJsonc(text.replace(bare, (match) => (match.startsWith('"') ? match : expansion.text(match))));
}

/** OpenCode 1 needs every file that its config names, except on a line that is all comment. */
function missingFile(site: Site, source: Source, text: string): string | undefined {
  const live = text
    .replace(/^[ \t]*\/\/.*/gm, '')
    .replace(ENV, (_written, name: string) => variableIn(site.environment, name) ?? '');
  const missing = [...live.matchAll(FILE)].find(
    ([, name = '']) => fileIn(site, folderOf(site, source), name) === undefined,
  );
  return missing && `${missing[0]} names a file that is not there`;
}

/** OpenCode 2 starts all the same, without any block that it finds fault with. */
function skippedAgents(file: string, value: unknown): Problem[] {
  return ['agent', 'mode', 'agents'].flatMap((key) =>
    entriesOf(valueAt(value, key)).flatMap(([name, block]): Problem[] => {
      const flaw = agentFlaw(block, key, 2);
      const effect = `OpenCode 2 ignores this file's block for the agent "${name}", with every rule in it.`;
      return flaw ? [{ kind: 'notice', file, message: `${flaw}. Until that is mended, ${effect}` }] : [];
    }),
  );
}

function readLayer(site: Site, major: Major, source: Source, problems: Problem[]): Layer[] {
  const inline = site.environment.variables[INLINE_CONFIG] ?? '';
  const file =
    source.scope === 'environment'
      ? { ...parseJsonc(inline), text: inline, encoding: 'utf8' }
      : site.files.json(source.file);
  const { text } = file;
  const effect = major === 1 ? 'OpenCode 1 refuses to start.' : 'OpenCode 2 ignores all of it.';
  if (file.encoding.startsWith('utf16')) {
    problems.push(wrongEncoding(major === 1 ? 'broken' : 'ignored', source.file, effect));
    return [];
  }
  const { value, error } = file.error && text?.match(VARIABLE) ? parseExpanded(site, source, text) : file;
  if (error) problems.push(brokenFile(source.file, file.error ?? error, effect));
  else if (major === 1 && text && isBlank(text)) {
    const message = `This file holds only ${text.trim() ? 'comments' : 'white space'}. ${effect} Add {} to it.`;
    problems.push({ kind: 'notice', file: source.file, message });
  }
  const flaw = major === 1 && text && !error && (typeFlaw(value) ?? missingFile(site, source, text));
  if (flaw) problems.push({ kind: 'broken', file: source.file, message: `${flaw}. Until that is mended, ${effect}` });
  if (major === 2) problems.push(...skippedAgents(source.file, value));
  if (!flaw) problems.push(...misplacedServers('OpenCode', source.file, value, 'mcp'));
  return value === undefined ? [] : [{ ...source, value }];
}

export function readConfig(site: Site, major: Major): Config {
  const problems: Problem[] = [];
  const sources = locate(site, major);
  const counted = sources.filter(({ scope }) => counts(site, scope));
  const configs = counted.flatMap((source) => readLayer(site, major, source, problems));
  const layers = withAgentFiles(site, major, counted, configs, problems);
  const choice = decidingLayer(layers, 'default_agent');
  const written = valueAt(choice?.value, 'default_agent');
  const chosen = choice && isString(written) && expansionIn(site, () => folderOf(site, choice)).text(written);
  const named = site.invocation && flagsIn(site.invocation.args).last('agent');
  const { agent, otherAgent } = startingAgents(layers, major, named ?? chosen, problems);
  const starting =
    site.session === 'headless' && otherAgent ? { agent: otherAgent, otherAgent: agent } : { agent, otherAgent };
  return { site, major, layers, sources, problems, ...starting };
}

function lastWordIn({ site, major, sources }: Config, scope: Scope): string {
  if (scope === 'user' && site.invocation) return site.invocation.file;
  const { join, sep } = site.paths;
  const folder = scope === 'user' ? globalFolder(site, major) : site.project;
  const present = sources.filter((source) => source.scope === scope && site.files.json(source.file).exists);
  // A file further up holds for other folders too, which nobody asked for.
  const own = present.filter(({ file }) => file.startsWith(folder + sep) && !file.endsWith(`${sep}config.json`));
  return own.at(-1)?.file ?? join(folder, 'opencode.json');
}

const filesOf = once((config: Config) => memoized((scope: Scope) => lastWordIn(config, scope)));

/** The file that takes a scope's changes: the one with the last word among those that are there. */
export const fileFor = (config: Config, scope: Scope): string => filesOf(config)(scope);
