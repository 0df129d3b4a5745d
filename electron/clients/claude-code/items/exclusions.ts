// What keeps an instruction file out, and the edits that switch one.
import picomatch from 'picomatch';
import type { ItemChange } from '../../../../shared/changes/item.ts';
import { formatList } from '../../../../shared/inventory/format.ts';
import type { Rule, Scope } from '../../../../shared/inventory/inventory.ts';
import { groupedBy, memoized } from '../../../base/collections.ts';
import { stringsOf, valueAt } from '../../../base/json.ts';
import type { CandidateEdit, EditContext, FileEdit, Site } from '../../kit/client.ts';
import { checkoutOf, isWithin } from '../../kit/config/folders.ts';
import { isEditable } from '../../kit/rules/candidates.ts';
import { settingsFile } from '../config.ts';
import { reachesAsFar } from '../edit.ts';
import type { ItemContext } from './context.ts';

const EXCLUDES = ['claudeMdExcludes'];
const GLOB = /^!|[*?[({]/;
/** Claude Code looks for these in every folder and in the home, so a pattern for one would take in the others. */
const COMMON = /^(?:\.claude\/)?(?:CLAUDE(?:\.local)?|AGENTS)\.md$/;

interface Exclusion extends Rule {
  pattern: string;
}

const slashed = ({ paths }: Site, file: string): string => file.replaceAll(paths.sep, '/');

function matcherOf(pattern: string): (file: string) => boolean {
  try {
    return picomatch(pattern, { dot: true });
  } catch {
    // It is empty, or too long to be a path.
    return () => false;
  }
}

export class Exclusions {
  private readonly exact: Map<string, Exclusion[]>;
  private readonly globs: Exclusion[];
  private readonly matcherOf = memoized(matcherOf);
  private readonly unreadable: Exclusion[];

  constructor(private readonly context: ItemContext) {
    const { config, rules } = context;
    const all = config.settings.toReversed().flatMap(({ file, scope, value }) =>
      stringsOf(valueAt(value, ...EXCLUDES)).map((pattern) => ({
        file,
        scope,
        text: `claudeMdExcludes: ${JSON.stringify(pattern)}`,
        pattern,
      })),
    );
    const spelt = all.filter(({ pattern }) => !GLOB.test(pattern));
    this.exact = groupedBy(spelt, ({ pattern }) => slashed(config.site, pattern));
    this.globs = all.filter(({ pattern }) => GLOB.test(pattern));
    this.unreadable = [...rules.deny.byArgument.values()].flat().flatMap((rule) => {
      const path = /^Read\((.+)\)$/s.exec(rule.text)?.[1];
      return path ? [{ ...rule, pattern: this.anchored(path, rule) }] : [];
    });
  }

  on(file: string): Exclusion[] {
    const path = slashed(this.context.config.site, file);
    return [...(this.exact.get(path) ?? []), ...this.globs.filter(({ pattern }) => this.matcherOf(pattern)(path))];
  }

  /** A deny of reading it keeps it out too. */
  readDenial(file: string): Rule | undefined {
    const path = slashed(this.context.config.site, file);
    return this.unreadable.find(({ pattern }) => [pattern, `${pattern}/**`].some((one) => this.matcherOf(one)(path)));
  }

  /** `listed` are all instruction files, of which no other may move. */
  candidates({ name, enabled }: ItemChange, editing: EditContext, listed: string[]): CandidateEdit[] | string {
    const asked = new Set(editing.items.filter((change) => change.enabled === enabled).map((change) => change.name));
    const others = listed.filter((file) => !asked.has(file));
    return enabled ? this.lifted(name, editing, others) : this.added(name, editing, others);
  }

  private added(name: string, { scope, byDefault }: EditContext, others: string[]): CandidateEdit[] | string {
    if (this.on(name).some((rule) => reachesAsFar(rule, scope))) return [{ edits: [] }];
    const editsIn = (own: Scope, value: string): FileEdit[] => [
      { file: settingsFile(this.context.config, own), op: 'add', path: EXCLUDES, value },
    ];
    const value = this.patternFor(name, scope, others);
    if (value) return [{ edits: editsIn(scope, value) }];
    const personal = scope === 'project' && this.patternFor(name, 'local', others);
    if (!personal) return 'its path reads as a pattern that takes in other files too. Rename it.';
    const why =
      "Claude Code takes only a whole path or a **/ pattern, and neither singles this file out in a teammate's checkout";
    return byDefault
      ? [{ edits: editsIn('local', personal), scope: 'local', note: `${why}, so it goes to your local settings.` }]
      : `${why}. Choose the local scope.`;
  }

  private lifted(name: string, { ownershipOf }: EditContext, others: string[]): CandidateEdit[] | string {
    const denial = this.readDenial(name);
    if (denial) return `${denial.text} in ${denial.file} keeps it from being read at all. Remove that rule by hand.`;
    const rules = this.on(name);
    if (!rules.every(isEditable)) return [];
    const edits: FileEdit[] = [];
    const wide: string[] = [];
    for (const rule of rules) {
      const { file, scope, pattern } = rule;
      const covered = others.filter((other) => this.on(other).includes(rule));
      const isOwn = ownershipOf(file).item(EXCLUDES, pattern) !== undefined;
      if (covered.length > 0 || (!isOwn && pattern.includes('*'))) wide.push(`"${pattern}"`);
      for (const other of covered) {
        const value = this.patternFor(other, scope, [name]);
        if (!value)
          return `"${pattern}" in ${file} also keeps out ${other}, which has no pattern of its own. Edit it by hand.`;
        edits.push({ file, op: 'add', path: EXCLUDES, value, inherited: !isOwn });
      }
      edits.push({ file, op: 'drop', path: EXCLUDES, value: pattern });
    }
    if (wide.length === 0) return [{ edits, touches: rules }];
    const note = `${formatList(wide)} becomes one entry for each other file that it covers here, so files added later or kept elsewhere will load.`;
    return [
      { edits, touches: rules, needs: ['split'], note, offer: { label: 'Split the pattern', consequence: note } },
    ];
  }

  /** One that meets none of `others`. The team's file cannot hold a path of this machine. */
  private patternFor(file: string, scope: Rule['scope'], others: string[]): string | undefined {
    const { site } = this.context.config;
    const root = checkoutOf(site)?.root ?? site.project;
    const inside = slashed(site, site.paths.relative(root, file));
    if (scope === 'project' && (!isWithin(root, file, site.environment.platform) || COMMON.test(inside)))
      return undefined;
    const pattern = scope === 'project' ? `**/${inside}` : slashed(site, file);
    const isWide = GLOB.test(pattern) && others.some((other) => this.matcherOf(pattern)(slashed(site, other)));
    return isWide ? undefined : pattern;
  }

  /** As in a `.gitignore`, from the root, the home, the settings' folder or the project. */
  private anchored(path: string, { scope }: Rule): string {
    const { site, locations } = this.context.config;
    if (path.startsWith('//')) return path.slice(1);
    if (path.startsWith('~/')) return slashed(site, site.environment.home) + path.slice(1);
    const base = path.startsWith('/') && scope === 'user' ? site.paths.dirname(locations.userSettings) : site.project;
    return `${slashed(site, base)}/${path.includes('/') ? path.replace(/^\.?\/|\/$/g, '') : `**/${path}`}`;
  }
}
