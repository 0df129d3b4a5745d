// The entries of `[[skills.config]]`. Codex reads them from the user's file alone, and the last that matches decides.
import type { ItemChange } from '../../../../shared/changes/item.ts';
import type { Rule } from '../../../../shared/inventory/inventory.ts';
import { groupedBy } from '../../../base/collections.ts';
import { isString, itemsOf, valueAt } from '../../../base/json.ts';
import type { CandidateEdit, EditContext, FileEdit } from '../../kit/client.ts';
import { type Config, pathFrom } from '../config.ts';
import { userFile } from '../locations.ts';

const PATH = ['skills', 'config'];
const ONLY_USER = "Codex reads a skill's switch only from your own config";

/** One of the files that go by a name. */
export interface Copy {
  name: string;
  realPath: string;
}

interface Entry {
  at: number;
  file: string;
  written: unknown;
  key: 'name' | 'path';
  target: string;
  enabled: boolean;
}

export class SkillRules {
  private readonly file: string;
  private readonly entries: Map<string, Entry[]>;

  constructor({ site, layers }: Config) {
    this.file = site.invocation?.file ?? userFile(site);
    // Those of `--profile` and `-c` add to the user's.
    const own = layers
      .filter(({ scope }) => scope === 'user')
      .flatMap(({ file, value }) => itemsOf(valueAt(value, ...PATH)).map((written) => ({ file, written })));
    const entries = own.flatMap(({ file, written }, at): Entry[] => {
      const [name, path] = [valueAt(written, 'name'), valueAt(written, 'path')];
      const entry = { at, file, written, enabled: valueAt(written, 'enabled') !== false };
      if (isString(name) && path === undefined) return [{ ...entry, key: 'name', target: name.trim() }];
      if (!isString(path) || name !== undefined) return [];
      return [{ ...entry, key: 'path', target: site.files.realPathOf(pathFrom(site, file, path)) }];
    });
    this.entries = groupedBy(entries, ({ key, target }) => `${key}:${target}`);
  }

  offBy(copy: Copy): Rule | null {
    const last = this.on(copy).at(-1);
    if (!last || last.enabled) return null;
    const text = `skills.config with ${last.key} = ${JSON.stringify(valueAt(last.written, last.key))}`;
    return { file: last.file, scope: 'user', text };
  }

  /** Off is an entry with its name, which holds for every copy. On takes out the entries that have one off. */
  candidates({ name, enabled }: ItemChange, copies: readonly Copy[], context: EditContext): CandidateEdit[] | string {
    const isOn = copies.some((copy) => !this.offBy(copy));
    const isMisplaced = context.scope !== 'user';
    if (isMisplaced && !context.byDefault && !(enabled && isOn)) return `${ONLY_USER}. Choose the user scope.`;
    if (isOn === enabled) return [{ edits: [] }];
    const { file } = this;
    const drops = [...new Set(copies.flatMap((copy) => this.on(copy)))]
      .filter((entry) => entry.enabled !== enabled)
      .map(({ written }): FileEdit => ({ file, op: 'drop', path: PATH, value: written }));
    const added: FileEdit = { file, op: 'add', path: PATH, value: { name, enabled } };
    const note = isMisplaced ? `${ONLY_USER}, so this holds in all your projects.` : undefined;
    // The same entry may stand there already, before one that undoes it.
    return (enabled ? [drops] : [[added], drops]).map((edits) => ({ edits, scope: 'user', note }));
  }

  private on({ name, realPath }: Copy): Entry[] {
    return [`name:${name}`, `path:${realPath}`]
      .flatMap((key) => this.entries.get(key) ?? [])
      .sort((one, other) => one.at - other.at);
  }
}
