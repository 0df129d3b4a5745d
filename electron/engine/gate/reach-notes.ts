import { serverOf } from '../../../shared/changes/change.ts';
import { formatList } from '../../../shared/inventory/format.ts';
import { isPersonal } from '../../../shared/inventory/inventory.ts';
import { personalScope } from '../../clients/kit/config/scopes.ts';
import { isJsonEdit, keyOf } from '../../files/edits/edits.ts';
import { handlerOf } from '../changes/handlers.ts';
import type { Plan } from '../plan/stage.ts';
import type { PricedReading } from '../read/engine.ts';

/** A rule has to name its server, also one that only this person has. */
function namedToTeam(before: PricedReading, plan: Plan): string[] {
  const shared = new Set(plan.files.filter(({ reachesTeam }) => reachesTeam).map(({ path }) => path));
  const named = new Set(
    [...plan.candidates].flatMap(([change, { edits }]) =>
      handlerOf(change).isRule && edits.some(({ file, op }) => shared.has(file) && /^(?:add|set|put)$/.test(op))
        ? [serverOf(change)]
        : [],
    ),
  );
  const own = plan.after(before).setup.servers.filter((server) => named.has(server.name) && isPersonal(server));
  // The user scope can hold no exception for one project.
  const scope = plan.changes.every(({ project }) => project === undefined) && personalScope(before.setup);
  return own.length > 0 && scope
    ? [
        `Your team will see the name of your own ${formatList(own.map(({ name }) => name))}. The ${scope} scope keeps it to you.`,
      ]
    : [];
}

function otherFolders({ setup }: PricedReading, plan: Plan): string[] {
  // Thousands of edits go to a handful of places.
  const edits = [...plan.candidates.values()].flatMap((candidate) => candidate.edits);
  const places = new Map(edits.map((edit) => [keyOf([edit.file, isJsonEdit(edit) && edit.path.slice(0, 2)]), edit]));
  const folders = [...new Set([...places.values()].flatMap((edit) => setup.alsoReaches?.(edit) ?? []))];
  return folders.length > 0 && plan.files.length > 0
    ? [
        `This also holds in ${formatList(folders, folders.length)}, since the client keeps one setting for a repository.`,
      ]
    : [];
}

/** Who else sees a plan that has passed, and where else it holds. */
export const reachNotes = (before: PricedReading, plan: Plan): string[] => [
  ...namedToTeam(before, plan),
  ...otherFolders(before, plan),
];
