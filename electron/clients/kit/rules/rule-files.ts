// Gathers what goes by tools' names outside a client's permissions: hooks, subagents, skills, commands and plugins.
import { entriesOf, isObject, isString, valueAt } from '../../../base/json.ts';
import { realPathOf } from '../../../files/config-files.ts';
import type { Site } from '../client.ts';
import { settingsOf } from '../config/front-matter.ts';

/** Clients differ on the white space that may stand around its dashes. */
const LOOSE_HEADER = /^\s*---(.*?)\n---/s;
const NEVER_RULES = ['node_modules', '.git'];
/** A header's keys that are prose, in which a star is no wildcard. */
const PROSE = ['name', 'description', 'when_to_use', 'argument-hint'];

/** One file's `hooks`: for each event, a list of matchers with what they run. */
export interface HookBlock {
  file: string;
  events: unknown;
}

export interface ReadFile {
  file: string;
  value: unknown;
}

/** Every string in a value, keys too. */
export function stringsIn(value: unknown, seen = new Set<unknown>()): string[] {
  if (isString(value)) return [value];
  // YAML can refer to itself.
  if (seen.has(value)) return [];
  seen.add(value);
  return (Array.isArray(value) ? value : entriesOf(value).flat()).flatMap((item) => stringsIn(item, seen));
}

export class RuleFiles {
  readonly hooks: HookBlock[] = [];
  /** Any word of these may name a tool. */
  readonly texts: string[] = [];
  private readonly walked = new Set<string>();
  private unseen: string | undefined;

  constructor(private readonly site: Site) {}

  /** Why there may be rules beside these. */
  get doubt(): string | undefined {
    const [closed] = this.site.files.unlisted;
    return this.unseen ?? (closed && `${closed} cannot be read as it stands`);
  }

  cannotSee(reason: string): void {
    this.unseen ??= reason;
  }

  /** A JSON or TOML file, with its value. */
  readonly read = (file: string): ReadFile => {
    const { value, error } = this.site.files.json(file);
    if (error) this.cannotSee(`${file} cannot be read as it stands`);
    return { file, value };
  };

  addSettings({ file, value }: ReadFile): void {
    const events = valueAt(value, 'hooks');
    if (events !== undefined) this.hooks.push({ file, events });
  }

  addHookFile(file: string): void {
    this.addHooks(file, this.read(file).value);
  }

  /** The files with this ending in a folder, however deep. */
  under(folder: string, ending: string): string[] {
    const names = this.namesIn(folder, ending);
    return names.flatMap((name) => {
      const file = this.site.paths.join(folder, name);
      return name.endsWith(ending) ? [file] : this.under(file, ending);
    });
  }

  /** Subagents or commands: one Markdown file, or a folder of them. */
  addHeaders(place: string): void {
    for (const file of place.endsWith('.md') ? [place] : this.under(place, '.md')) this.addHeader(file);
  }

  /** What lies beside a skill's own file is its material, which may be large. */
  addSkills(folder: string): void {
    const names = this.namesIn(folder, 'skills');
    const own = names.find((name) => name.toLowerCase() === 'skill.md');
    if (own) this.addHeader(this.site.paths.join(folder, own));
    else for (const name of names) this.addSkills(this.site.paths.join(folder, name));
  }

  /** A folder such as `.claude`. One that is not there is watched as a whole. */
  addHolder(folder: string): void {
    if (!this.site.files.exists(folder)) {
      this.site.files.list(folder);
      return;
    }
    for (const kind of ['agents', 'commands']) this.addHeaders(this.site.paths.join(folder, kind));
    this.addSkills(this.site.paths.join(folder, 'skills'));
  }

  /** Its usual places, and those that its manifests name. */
  addPlugin(root: string, manifests: readonly ReadFile[]): void {
    const placeOf = (path: string): string => this.site.paths.resolve(root, path);
    this.addHolder(root);
    this.addHeader(this.site.paths.join(root, 'SKILL.md'));
    this.addHookFile(this.site.paths.join(root, 'hooks', 'hooks.json'));
    for (const { file, value } of manifests) {
      for (const hooks of [valueAt(value, 'hooks') ?? []].flat()) {
        if (isString(hooks)) this.addHookFile(placeOf(hooks));
        else this.addHooks(file, hooks);
      }
      for (const path of stringsIn(valueAt(value, 'skills'))) this.addSkills(placeOf(path));
      for (const given of [valueAt(value, 'agents') ?? [], valueAt(value, 'commands') ?? []].flat()) {
        if (isString(given)) this.addHeaders(placeOf(given));
        // Commands may be spelled out in the manifest, each with its file and its tools.
        for (const [, command] of entriesOf(given)) {
          this.texts.push(...stringsIn(valueAt(command, 'allowedTools')), ...stringsIn(valueAt(command, 'content')));
          for (const path of stringsIn(valueAt(command, 'source'))) this.addHeaders(placeOf(path));
        }
      }
    }
  }

  private addHooks(file: string, value: unknown): void {
    if (valueAt(value, 'modules') !== undefined) this.cannotSee(`${file} loads code, which may go by any tool's name`);
    if (isObject(value)) this.hooks.push({ file, events: value.hooks ?? value });
  }

  private addHeader(file: string): void {
    const contents = this.site.files.text(file);
    if (contents.unreadable) this.cannotSee(`${file} cannot be read as it stands`);
    const header = LOOSE_HEADER.exec(contents.text ?? '')?.[1] ?? '';
    // Most skills have neither, and parsing each would slow the start.
    if (!/tools|hooks/i.test(header)) return;
    const settings = settingsOf(contents);
    const entries = Object.entries(settings);
    this.addSettings({ file, value: settings });
    this.texts.push(...stringsIn(entries.filter(([key]) => key !== 'hooks' && !PROSE.includes(key))));
    if (entries.length > 0) return;
    // A client may make more of a header than a YAML parser does.
    this.texts.push(header);
    if (/^\W*hooks\W*:/m.test(header)) this.cannotSee(`the hooks in ${file} are not valid YAML`);
  }

  /** Nothing for a folder that a link has led to before. */
  private namesIn(folder: string, purpose: string): string[] {
    const names = this.site.files.list(folder).filter((name) => !NEVER_RULES.includes(name));
    if (names.length === 0) return names;
    const key = `${purpose} ${realPathOf(folder)}`;
    if (this.walked.has(key)) return [];
    this.walked.add(key);
    return names;
  }
}
