// The settings of one session. Each client's own editor proposes them, and its own reader proves them.
import { type AnySwitch, isSwitch } from '../../../shared/changes/change.ts';
import type { CandidateEdit, EditContext } from '../../clients/kit/client.ts';
import type { PricedReading, Reading } from '../../engine/read/engine.ts';
import { offByIn } from '../../engine/read/off-by.ts';
import { realPathOf } from '../../files/config-files.ts';
import { editText } from '../../files/edit-text.ts';
import { keyOf } from '../../files/edits/edits.ts';
import { OwnershipList } from '../../files/edits/ownership-list.ts';

export interface Settled {
  reading: Reading;
  /** What no setting of one session switches off. */
  left: AnySwitch[];
}

/** Those that write nothing but the session's `file`, which its reader takes for the user's scope. */
function candidatesIn(
  file: string,
  { setup, inventory }: PricedReading,
  offs: readonly AnySwitch[],
): CandidateEdit[][] {
  const context: EditContext = {
    scope: 'user',
    changes: offs.filter(isSwitch),
    items: offs.filter((off) => off.kind === 'item'),
    tools: inventory.tools,
    unlisted: inventory.servers.filter(({ measuredAt }) => measuredAt === null).map(({ name }) => name),
    refusesNewTools: () => false,
    ownershipOf: () => new OwnershipList([]),
  };
  const editor = setup.editor(context);
  return offs.map((off) => {
    const found =
      off.kind === 'item'
        ? setup.items?.find(({ kind }) => kind === off.item)?.candidates?.(off, context)
        : editor(off);
    return (Array.isArray(found) ? found : []).filter(({ edits }) => edits.every((edit) => edit.file === file));
  });
}

/** Adds to the session's `file`, in memory, whatever switches these off. */
export function withOff(priced: PricedReading, file: string, offs: readonly AnySwitch[]): Settled {
  const { target, site: saved, readAt } = priced;
  const open = candidatesIn(file, priced, offs);
  for (;;) {
    // Several switches may ask for the same edit.
    const asked = [...new Set(open.flatMap(([candidate]) => candidate?.edits ?? []))];
    const edits = [...new Map(asked.map((edit) => [keyOf(edit), edit])).values()];
    const { text } = editText(file, saved.files.text(file), [], edits, {});
    const site = { ...saved, files: saved.files.again([{ realPath: realPathOf(file), text }]) };
    const setup = readAt(site);
    const isMade = (off: AnySwitch, at: number): boolean =>
      open[at]?.[0]?.works?.(setup) ?? (offByIn(setup, off) !== null || isGone(off));
    const isGone = (off: AnySwitch): boolean => {
      const server = off.kind === 'tool' ? off.server : off.kind === 'server' ? off.name : null;
      return server !== null && !setup.servers.some(({ name, starts }) => name === server && starts);
    };
    const missed = offs.flatMap((off, at) => (isMade(off, at) ? [] : [{ off, candidates: open[at] ?? [] }]));
    if (missed.every(({ candidates }) => candidates.length === 0))
      return { reading: { target, site, readAt, setup }, left: missed.map(({ off }) => off) };
    for (const { candidates } of missed) candidates.shift();
  }
}
