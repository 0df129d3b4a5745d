import {
  type Contents,
  type Edit,
  EditConflict,
  type Edited,
  isJsonEdit,
  type LineEdit,
  type OwnershipRecord,
  type WholeEdit,
} from './edits/edits.ts';
import { editJsonc } from './edits/jsonc-edit.ts';
import { digest } from './own/own-files.ts';
import { editToml } from './toml/edit.ts';
import { isToml } from './toml/parse.ts';

function editLines({ text, ownership, inverse }: Edited, { op, line }: LineEdit): Edited {
  const own = ownership.find((owned) => owned.wrote === line);
  const lines = text?.split('\n') ?? [''];
  const index = lines.findIndex((other) => other.replace(/\r$/, '') === line);
  if (op === 'add-line' && index === -1) {
    // Before the final line break if there is one, so that the file ends as it did.
    const added = lines.toSpliced(lines.at(-1) === '' ? -1 : lines.length, 0, line).join('\n');
    const owned: OwnershipRecord = { kind: 'item', path: [], wrote: line, before: text === null ? null : '' };
    return { text: added, ownership: [...ownership, owned], inverse: [{ op: 'drop-line', line }, ...inverse] };
  }
  if (op === 'add-line' || index === -1 || !own) return { text, ownership, inverse };
  const rest = lines.toSpliced(index, 1).join('\n');
  return {
    text: rest === '' && own.before === null ? null : rest,
    ownership: ownership.filter((owned) => owned !== own),
    inverse: [{ op: 'add-line', line }, ...inverse],
  };
}

function editWhole({ text, ownership }: Edited, { whole, expect }: WholeEdit): Edited {
  const isOwn = text === null || ownership.some(({ wrote }) => wrote === digest(text));
  if (text !== whole && !(expect === undefined ? isOwn : expect === text)) {
    throw new EditConflict('it holds text that Tare did not write');
  }
  const owned: OwnershipRecord[] =
    whole === null ? [] : [{ kind: 'value', path: [], wrote: digest(whole), before: null }];
  return { text: whole, ownership: owned, inverse: [{ op: 'write', whole: text, expect: whole }] };
}

/** Applies one file's edits, in whichever format they are for. */
export function editText(
  file: string,
  before: Contents,
  ownership: readonly OwnershipRecord[],
  edits: readonly Edit[],
  seed: unknown,
): Edited {
  if (edits.every(isJsonEdit))
    return isToml(file) ? editToml(before, ownership, edits) : editJsonc(before, ownership, edits, seed);
  return edits.reduce<Edited>(
    (edited, edit) =>
      isJsonEdit(edit) ? edited : edit.op === 'write' ? editWhole(edited, edit) : editLines(edited, edit),
    { text: before.text, ownership: [...ownership], inverse: [] },
  );
}
