import type { Offer } from '../../../shared/changes/draft.ts';
import type { Setup } from '../../clients/kit/client.ts';
import { checkoutOf, isWithin } from '../../clients/kit/config/folders.ts';
import { siteIn } from '../../clients/kit/config/starting.ts';
import { type Overlaid, realPathOf } from '../../files/config-files.ts';
import type { PlannedFile } from '../../files/planned-file.ts';
import type { PricedReading } from '../read/engine.ts';
/** One teammate's reading of the team's files, as they are and as planned. */
export interface Teammate {
  before: Setup;
  after: Setup;
  offer?: Offer;
}

/**
 * The people who will pull a plan's files: a newcomer with an empty home, and those with rules of their own that a
 * project's could override. None has this person's files or variables.
 */
export function teammatesOf(
  { site, setup, inventory, readAt }: PricedReading,
  planned: readonly PlannedFile[],
): { newcomer: Teammate; careful: Teammate[] } {
  const { home, platform } = site.environment;
  const root = checkoutOf(site)?.root ?? site.project;
  const personal = new Set(setup.scopes.filter(({ reachesTeam }) => !reachesTeam).map(({ file }) => file));
  const isPulled = (file: string): boolean =>
    setup.reachesTeam(file) ||
    (isWithin(root, file, platform) && !isWithin(root, home, platform) && !personal.has(file));
  const pushed = planned.filter(({ reachesTeam }) => reachesTeam);
  const read = (overlay: readonly Overlaid[]): Setup => {
    const environment = { ...site.environment, variables: {} };
    const files = site.files.again(overlay, isPulled);
    const theirs = { ...siteIn(environment, site.project, files), session: site.session, trusted: true };
    return readAt(theirs);
  };
  const withHome = (own: Overlaid[]): Teammate => ({ before: read(own), after: read([...own, ...pushed]) });
  const newcomer = withHome([]);
  const homes = newcomer.before.carefulHomes?.(inventory.tools) ?? [];
  return {
    newcomer,
    careful: homes.map(({ file, text, offer }) => ({ ...withHome([{ realPath: realPathOf(file), text }]), offer })),
  };
}
