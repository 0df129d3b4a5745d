import { type Contents, type Edit, type Edited, isLineEdit, type JsonEdit, type LineEdit, type Mark } from './edits.ts';
import { editJsonc } from './jsonc-edit.ts';

function editLines({ text, marks, inverse }: Edited, { op, line }: LineEdit): Edited {
  const own = marks.find((mark) => mark.wrote === line);
  const lines = text?.split('\n') ?? [''];
  const index = lines.findIndex((other) => other.replace(/\r$/, '') === line);
  if (op === 'add-line' && index === -1) {
    // Before the final line break if there is one, so that the file ends as it did.
    const added = lines.toSpliced(lines.at(-1) === '' ? -1 : lines.length, 0, line).join('\n');
    const mark: Mark = { kind: 'item', path: [], wrote: line, before: text === null ? null : '' };
    return { text: added, marks: [...marks, mark], inverse: [{ op: 'drop-line', line }, ...inverse] };
  }
  if (op === 'add-line' || index === -1 || !own) return { text, marks, inverse };
  const rest = lines.toSpliced(index, 1).join('\n');
  return {
    text: rest === '' && own.before === null ? null : rest,
    marks: marks.filter((mark) => mark !== own),
    inverse: [{ op: 'add-line', line }, ...inverse],
  };
}

/** Applies one file's edits, in whichever format they are for. */
export function editText(before: Contents, marks: readonly Mark[], edits: readonly Edit[], seed: unknown): Edited {
  if (edits.some(isLineEdit))
    return edits.filter(isLineEdit).reduce(editLines, { text: before.text, marks: [...marks], inverse: [] });
  return editJsonc(
    before,
    marks,
    edits.filter((edit): edit is JsonEdit => !isLineEdit(edit)),
    seed,
  );
}
