// The roles that a subagent can take: `[agents.NAME]` in a config, and the files in `agents/` beside it.
import type { Problem, Source } from '../../../../shared/inventory/inventory.ts';
import { entriesOf, isObject, isString, valueAt } from '../../../base/json.ts';
import { ItemFiles } from '../../kit/items/item-files.ts';
import { type Config, pathFrom } from '../config.ts';

const DEPTH = 20;

export interface Role {
  name: string;
  source: Source;
  /** Null where Tare has not read its file. */
  description: string | null;
  model?: string;
  effort?: string;
}

/** As one layer has it. What it leaves out comes from the layers below. */
type Written = Pick<Role, 'name' | 'source'> & Partial<Role>;

function textAt(value: unknown, key: string): string | undefined {
  const text = valueAt(value, key);
  return (isString(text) && text.trim()) || undefined;
}

export function readRoles({ site, layers }: Config): { roles: Role[]; problems: Problem[] } {
  const { basename, dirname, join } = site.paths;
  const files = new ItemFiles(site);
  const skipped = (file: string, cause: string): [] => {
    files.problems.push({
      kind: 'notice',
      file,
      message: `Codex skips a role here, as ${cause}. Mend it, or remove it.`,
    });
    return [];
  };

  /** A file that a config names needs neither a name nor instructions. */
  function inFile(source: Source, declared?: Written): Written[] {
    const { file } = source;
    const text = files.read(file)?.text;
    if (text === undefined) return declared ? skipped(declared.source.file, `${file} cannot be read`) : [];
    if (text === null) return [{ name: declared?.name ?? basename(file, '.toml'), source, description: null }];
    const { value, error } = site.files.json(file);
    if (error) return skipped(file, 'the file does not parse');
    const name = textAt(value, 'name') ?? declared?.name;
    if (!name) return skipped(file, 'it has no name');
    if (!declared && !textAt(value, 'developer_instructions')) return skipped(file, 'it has no developer_instructions');
    const description = textAt(value, 'description') ?? declared?.description;
    return [
      { name, source, description, model: textAt(value, 'model'), effort: textAt(value, 'model_reasoning_effort') },
    ];
  }

  const roles = new Map<string, Role>();
  const searched = new Set<string>();
  for (const { file, scope, value } of layers.filter((layer) => layer.scope !== 'plugin' && layer.file)) {
    const named = new Set<string>();
    const declared = entriesOf(valueAt(value, 'agents')).flatMap(([name, table]): Written[] => {
      if (!isObject(table)) return [];
      const role = { name, source: { file, scope }, description: textAt(table, 'description') };
      if (!isString(table.config_file)) return [role];
      const own = pathFrom(site, file, table.config_file);
      named.add(own);
      return inFile({ file: own, scope }, role);
    });
    const folder = join(dirname(file), 'agents');
    const found = searched.has(folder)
      ? []
      : files.find(folder, { isWanted: (name) => name.endsWith('.toml'), depth: DEPTH });
    searched.add(folder);
    const loose = found.filter((own) => !named.has(own)).flatMap((own) => inFile({ file: own, scope }));
    const taken = new Set<string>();
    for (const role of [...declared, ...loose]) {
      if (taken.has(role.name)) continue;
      taken.add(role.name);
      const whole = { ...roles.get(role.name), ...role };
      const description = role.description === undefined ? roles.get(role.name)?.description : role.description;
      if (description === undefined) skipped(role.source.file, `"${role.name}" has no description`);
      else roles.set(role.name, { ...whole, description });
    }
  }
  return { roles: [...roles.values()], problems: files.problems };
}
