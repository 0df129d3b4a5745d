// A cell is a switch for one named project, or for new ones. It says how things are to stand, and the engine finds the way.
import { groupedBy } from '../base/grouped.ts';
import { plural } from '../inventory/format.ts';
import { type Inventory, SCOPES, type ScopeChoice } from '../inventory/inventory.ts';
import { itemWithId } from '../inventory/items.ts';
import { baseName } from '../inventory/paths.ts';
import { toolWithId } from '../inventory/tool-index.ts';
import { type AnySwitch, type Change, isAnySwitch, kindOf, labelOf } from './change.ts';
import { type Label, NEW_PROJECTS, serverIn } from './kind.ts';

export type Cell = AnySwitch & { project: string };

export const isCell = (change: Change): change is Cell =>
  change.project !== undefined && change.scope === undefined && isAnySwitch(change);

/** The same for a switch in every project. */
export const subjectOf = (change: Change): string => kindOf(change).id(change);

/** The narrowest scope that holds in this project alone. It need not be the client's default, and there may be none. */
export const ownScopeIn = ({ scopes }: { scopes: readonly ScopeChoice[] }): ScopeChoice | undefined =>
  SCOPES.flatMap((own) => scopes.filter(({ scope }) => scope === own)).find(({ scope }) => scope !== 'user');

/** Undefined where the project has no such thing. */
export function positionIn(inventory: Inventory, change: AnySwitch): boolean | undefined {
  if (change.kind === 'server') return serverIn(inventory, change.name)?.enabled;
  return (change.kind === 'item' ? itemWithId : toolWithId)(inventory, subjectOf(change))?.enabled;
}

/** The changes as one project sees them: its own, and the default's where it has no wish of its own. */
export function bearingOn(project: string, changes: Change[]): Change[] {
  if (changes.every((change) => change.project === undefined)) return changes;
  const own = [NEW_PROJECTS, project, undefined].flatMap((place) =>
    changes.filter((change) => change.project === place),
  );
  return [...new Map(own.map(({ project: _project, ...change }) => [subjectOf(change), change])).values()];
}

export const projectTitle = (project: string): string =>
  project === NEW_PROJECTS ? 'New projects' : baseName(project);

/** The cells of one switch share a label, which says where. One that only follows the default has none. */
export function labelsOf(changes: readonly Change[]): Label[] {
  const wishOf = (cell: Cell): string => `${subjectOf(cell)} ${cell.enabled}`;
  const cells = changes.filter(isCell);
  const defaults = new Set(cells.filter(({ project }) => project === NEW_PROJECTS).map(wishOf));
  const alike = groupedBy(
    cells.filter((cell) => cell.project === NEW_PROJECTS || !defaults.has(wishOf(cell))),
    (cell) => `${wishOf(cell)} ${cell.project === NEW_PROJECTS}`,
  );
  const placed = [...alike.values()].flatMap(([first, ...rest]): Label[] => {
    if (!first) return [];
    const { subject, wish, done } = labelOf(first);
    const where = rest.length > 0 ? plural(rest.length + 1, 'project') : baseName(first.project);
    return [{ subject: `${subject} ${first.project === NEW_PROJECTS ? 'by default' : `in ${where}`}`, wish, done }];
  });
  return [...changes.filter((change) => !isCell(change)).map(labelOf), ...placed];
}
