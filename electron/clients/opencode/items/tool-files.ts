// Release 1 loads custom tools from files of code. It names a default export after its file, and any other `FILE_EXPORT`.
import type { ItemChange } from '../../../../shared/changes/item.ts';
import type { Rule } from '../../../../shared/inventory/inventory.ts';
import type { CandidateEdit, EditContext } from '../../kit/client.ts';
import { ruleOf } from '../../kit/config/layers.ts';
import type { DeclaredItem } from '../../kit/item-source.ts';
import type { Config } from '../config.ts';
import { RuleEditor } from '../rule-editor.ts';
import { prefixOf, type Rules, wildcardOf } from '../rules.ts';
import type { Places } from './places.ts';
import { isScript } from './plugins.ts';

export interface Part extends DeclaredItem {
  offBy: Rule | null;
  candidates?(change: ItemChange, context: EditContext): CandidateEdit[];
}

/** Off is a deny of both forms of name. On takes back only Tare's own, since the gate cannot see these tools. */
function switching(
  config: Config,
  rules: Rules,
  stem: string,
  change: ItemChange,
  context: EditContext,
): CandidateEdit[] {
  const editor = new RuleEditor(config, rules, context);
  const [own = [], others = []] = [stem, wildcardOf(stem)].map((name) =>
    change.enabled ? editor.lift(name, undefined).slice(0, 1) : editor.deny(name, change.scope === 'project'),
  );
  return own.flatMap((first) =>
    others.map((second) => ({
      edits: [...first.edits, ...second.edits],
      touches: [...(first.touches ?? []), ...(second.touches ?? [])],
    })),
  );
}

export function toolFilesOf(config: Config, rules: Rules, places: Places, servers: readonly string[]): Part[] {
  const { paths, files } = config.site;
  const scripts = (config.major === 1 ? places.configFolders() : [])
    .flatMap((holder) => [paths.join(holder, 'tool'), paths.join(holder, 'tools')])
    .flatMap((folder) => files.list(folder).map((name) => paths.join(folder, name)))
    .filter(isScript);
  const byStem = new Map(scripts.map((file) => [paths.basename(file).slice(0, -3), file]));
  return [...byStem].map(([stem, file]) => {
    const muting = rules.verdict({ server: null, name: stem }).offBy && rules.muting(stem);
    const neighbours = [...servers, ...[...byStem.keys()].filter((other) => other !== stem)].map(prefixOf);
    const clashes = neighbours.some((prefix) => prefix.startsWith(prefixOf(stem)));
    return {
      name: `tool file ${stem}`,
      summary: 'Code that adds tools. Tare does not run it.',
      source: places.sourceAt(file),
      text: null,
      fixed:
        clashes || /[^\w-]/.test(stem) ? "No rule singles out this file's tools by its name. Rename it" : undefined,
      offBy: muting ? ruleOf(muting) : null,
      candidates: (change, context) => switching(config, rules, stem, change, context),
    };
  });
}
