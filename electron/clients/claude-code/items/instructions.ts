import type { Rule } from '../../../../shared/inventory/inventory.ts';
import { lazy } from '../../../base/collections.ts';
import type { CandidateEdit, ItemProvider } from '../../kit/client.ts';
import { ruleOf, sourceOf } from '../../kit/config/layers.ts';
import { counts } from '../../kit/config/scopes.ts';
import type { DeclaredItem, ItemListing } from '../../kit/item-source.ts';
import { offByVariable } from '../../kit/items/key-switch.ts';
import { isYes } from '../features.ts';
import { itemFilesOf } from '../holders.ts';
import type { Shipped } from '../measured.ts';
import type { ItemContext } from './context.ts';
import { Exclusions } from './exclusions.ts';
import { type InstructionFile, instructionFiles, type Owner } from './instruction-files.ts';
import { memoryIndex } from './memory.ts';

const NONE_AT_ALL = 'CLAUDE_CODE_DISABLE_CLAUDE_MDS';

const SUMMARIES: Readonly<Record<Owner, string>> = {
  managed: "Your organisation's instructions",
  user: 'Your instructions for all projects',
  project: "The project's instructions",
  local: 'Your own instructions for this project',
};

export function instructionItems(context: ItemContext): ItemProvider {
  const { config, variables } = context;
  const { site } = config;
  const exclusions = lazy(() => new Exclusions(context));
  const ruleAgainst = (file: string): Rule | undefined => exclusions().on(file)[0] ?? exclusions().readDenial(file);
  const search = lazy(() => instructionFiles(config, (file) => ruleAgainst(file) !== undefined));
  const byPath = lazy(() => new Map(search().found.map((found) => [found.file, found])));

  function offBy(name: string): Rule | null {
    const owner = byPath().get(name)?.owner;
    if (owner && isYes(variables[NONE_AT_ALL])) return offByVariable(NONE_AT_ALL);
    const rule = owner && owner !== 'managed' && ruleAgainst(name);
    return rule ? ruleOf(rule) : null;
  }

  function itemOf(found: InstructionFile, shipped: Shipped): DeclaredItem {
    const { file, owner, importer, text, waits } = found;
    // A team's figure must not depend on where the checkout lies.
    const path = counts(site, 'user') ? file : site.paths.relative(site.project, file);
    return {
      name: file,
      summary: importer ? `Imported by ${site.paths.basename(importer)}` : SUMMARIES[owner],
      source: sourceOf(found),
      parent: importer === undefined ? undefined : { kind: 'instructions', name: importer },
      fixed: owner === 'managed' ? 'It is managed. Ask whoever administers this machine' : undefined,
      text: text === null ? null : [`Contents of ${path}`, shipped.text(`${owner}File`), `${text}\n\n`],
      ...(waits && { sent: '', later: { when: 'when a matching file is read' } }),
    };
  }

  return {
    kind: 'instructions',
    list({ model }): ItemListing {
      const [shipped, files] = [context.shipped(model), itemFilesOf(site)];
      const { found, problems } = search();
      const isOn = ({ file, importer }: InstructionFile): boolean => {
        const above = byPath().get(importer ?? '');
        return !offBy(file) && (!above || isOn(above));
      };
      const index = memoryIndex(config, files, shipped).filter(({ name }) => !byPath().has(name));
      return {
        items: [...found.map((one) => itemOf(one, shipped)), ...index],
        frame: found.some((one) => !one.waits && isOn(one)) ? shipped.text('filesFrame') : undefined,
        problems: [...problems, ...files.problems],
      };
    },
    offBy,
    candidates(change, editing): CandidateEdit[] | string {
      const listed = search().found.filter(({ owner }) => owner !== 'managed');
      return exclusions().candidates(
        change,
        editing,
        listed.map(({ file }) => file),
      );
    },
  };
}
