// Finds the instruction files that Claude Code loads at the start, with their imports.

import type { Problem, Source } from '../../../../shared/inventory/inventory.ts';
import { isString, valueAt } from '../../../base/json.ts';
import { checkoutOf, foldersUp, isWithin } from '../../kit/config/folders.ts';
import { decidingLayer, setting } from '../../kit/config/layers.ts';
import { counts } from '../../kit/config/scopes.ts';
import type { ItemFiles } from '../../kit/items/item-files.ts';
import type { Config } from '../config.ts';
import { itemFilesOf } from '../holders.ts';
import { importsIn, withoutComments } from './markdown.ts';
import { waitsForPaths } from './skill-files.ts';

export const AGENTS_PLUGIN = 'agents-md@builtin';
const MOST_HOPS = 4;
const MOST_IMPORTS = 1000;
const DEEPEST = 16;

/** An import has one of these endings, or none. */
const TEXT_ENDINGS = new Set(
  `md mdx txt text rst adoc org tex json yaml yml toml xml csv html htm css scss sass less js ts tsx jsx mjs cjs mts cts
  py pyi rb go rs java kt kts scala c cpp cc h hpp cs swift sh bash zsh fish ps1 bat cmd env ini cfg conf config
  properties sql graphql gql proto vue svelte astro php pl lua r dart ex exs erl clj hs elm ml cmake gradle lock log
  diff patch`.split(/\s+/),
);

/** Whose instructions Claude Code says they are. */
export type Owner = 'managed' | 'user' | 'project' | 'local';

interface Start extends Source {
  owner: Owner;
  /** It is an import or a rule, which a project may not take from outside its folder unasked. */
  staysInside?: boolean;
  importer?: string;
  hops?: number;
}

export interface InstructionFile extends Source, Pick<Start, 'owner' | 'importer'> {
  /** Null for a file that Tare has not read. */
  text: string | null;
  /** It has `paths`. */
  waits: boolean;
}

class Search {
  readonly found: InstructionFile[] = [];
  readonly files: ItemFiles;
  readonly problems: Problem[] = [];
  private readonly root: string;
  private readonly taken = new Set<string>();
  /** What an excluded file imports may still load by another way, so those wait until the end. */
  private readonly excluded: Start[] = [];

  constructor(
    private readonly config: Config,
    private readonly isExcluded: (file: string) => boolean,
  ) {
    this.files = itemFilesOf(config.site);
    this.root = checkoutOf(config.site)?.root ?? config.site.project;
  }

  /** Whether it loads at the start. */
  take(start: Start, takesExcluded = false): boolean {
    const { file, scope, owner, importer, hops = 0 } = start;
    const { site } = this.config;
    if (!counts(site, scope)) return false;
    if (!takesExcluded && owner !== 'managed' && this.isExcluded(file)) {
      this.excluded.push(start);
      return false;
    }
    const real = site.files.realPathOf(file);
    const read = this.taken.has(real) || !this.mayRead(start, real) ? undefined : this.files.read(file);
    if (!read) return false;
    this.taken.add(real);
    const text = read.text === null ? null : withoutComments(read.body()).trim();
    if (text === '') return false;
    const waits = start.staysInside === true && !importer && waitsForPaths(read.settings().paths);
    this.found.push({ file, scope, owner, importer, text, waits });
    for (const next of hops < MOST_HOPS ? this.importsOf(file, real, text ?? '') : []) {
      const own = scope === 'project' && !this.isInCheckout(next) ? 'local' : scope;
      this.take({ file: next, scope: own, owner, staysInside: true, importer: file, hops: hops + 1 }, takesExcluded);
    }
    return !waits;
  }

  rules(holder: string, scope: Start['scope'], owner: Owner): Start[] {
    const { site } = this.config;
    const search = { isWanted: (name: string) => name.endsWith('.md'), depth: DEEPEST };
    const files = counts(site, scope) ? this.files.find(site.paths.join(holder, 'rules'), search) : [];
    return files.map((file) => ({ file, scope, owner, staysInside: true }));
  }

  takeExcluded(): void {
    for (const start of this.excluded) this.take(start, true);
  }

  isInCheckout(file: string): boolean {
    return isWithin(this.root, file, this.config.site.environment.platform);
  }

  private mayRead({ file, owner, staysInside, importer }: Start, real: string): boolean {
    const { site, projectState } = this.config;
    // A rule of a folder above lies outside too, and loads unless a link leads away from it.
    if (!staysInside || owner === 'user' || (!importer && (real === file || owner === 'managed'))) return true;
    const isInside = isWithin(site.files.realPathOf(site.project), real, site.environment.platform);
    return isInside || valueAt(projectState, 'hasClaudeMdExternalIncludesApproved') === true;
  }

  private importsOf(file: string, real: string, text: string): string[] {
    const { paths, environment } = this.config.site;
    const written = importsIn(text).filter((path) => {
      const ending = paths.extname(path).slice(1).toLowerCase();
      return ending === '' || TEXT_ENDINGS.has(ending);
    });
    if (written.length > MOST_IMPORTS) {
      const message = `This file has more than 1,000 imports, the most that Tare follows, so the request may be larger. Remove those that are not needed.`;
      this.problems.push({ kind: 'notice', file, message, hidesItems: true });
    }
    return written
      .slice(0, MOST_IMPORTS)
      .map((path) =>
        path.startsWith('~/') ? paths.join(environment.home, path.slice(2)) : paths.resolve(paths.dirname(real), path),
      );
  }
}

/** From the top down. A worktree inside its main checkout does not get that checkout's committed files as well. */
function foldersOf({ site }: Config, search: Search): { folder: string; scope: Start['scope']; onlyLocal: boolean }[] {
  const checkout = checkoutOf(site);
  return foldersUp(site)
    .reverse()
    .map((folder) => {
      const isOwn = search.isInCheckout(folder);
      const onlyLocal = !isOwn && !!checkout?.linked && isWithin(checkout.main, folder, site.environment.platform);
      return { folder, scope: isOwn ? 'project' : 'user', onlyLocal };
    });
}

function managedText({ settings }: Config): InstructionFile[] {
  const managed = settings.filter(({ scope }) => scope === 'managed');
  const layer = decidingLayer(managed, 'claudeMd');
  const text = valueAt(layer?.value, 'claudeMd');
  return layer && isString(text) && text.trim()
    ? [{ file: layer.file, scope: 'managed', owner: 'managed', text: text.trim(), waits: false }]
    : [];
}

export function instructionFiles(
  config: Config,
  isExcluded: (file: string) => boolean,
): { found: InstructionFile[]; problems: Problem[] } {
  const { site, locations, settings } = config;
  const { dirname, join } = site.paths;
  const search = new Search(config, isExcluded);
  const [managed, user] = [dirname(locations.managedServers), dirname(locations.userSettings)];
  const takeAll = (starts: Start[]): boolean => starts.filter((start) => search.take(start)).length > 0;
  const named = (name: string, folder: string, scope: Start['scope']): Start[] =>
    [join(folder, name), join(folder, '.claude', name)]
      .filter((file) => dirname(file) !== user)
      .map((file) => ({ file, scope, owner: 'project' }));

  takeAll([
    { file: join(managed, 'CLAUDE.md'), scope: 'managed', owner: 'managed' },
    ...search.rules(join(managed, '.claude'), 'managed', 'managed'),
    { file: join(user, 'CLAUDE.md'), scope: 'user', owner: 'user' },
    ...search.rules(user, 'user', 'user'),
  ]);
  const folders = foldersOf(config, search);
  let hasOwnKind = false;
  for (const { folder, scope, onlyLocal } of folders) {
    const hasShared = !onlyLocal && takeAll(named('CLAUDE.md', folder, scope));
    if (!onlyLocal) takeAll(search.rules(join(folder, '.claude'), scope, 'project'));
    const hasLocal = search.take({ file: join(folder, 'CLAUDE.local.md'), scope: 'local', owner: 'local' });
    hasOwnKind ||= hasShared || hasLocal;
  }
  const wantsBoth =
    setting(settings, 'pluginConfigs', AGENTS_PLUGIN, 'options', 'instructionFiles') === 'claude-md-and-agents-md';
  if ((wantsBoth || !hasOwnKind) && setting(settings, 'enabledPlugins', AGENTS_PLUGIN) !== false)
    takeAll(folders.flatMap(({ folder, scope, onlyLocal }) => (onlyLocal ? [] : named('AGENTS.md', folder, scope))));
  search.takeExcluded();
  return { found: [...managedText(config), ...search.found], problems: [...search.files.problems, ...search.problems] };
}
