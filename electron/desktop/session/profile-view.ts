import type { NamedProfile } from '../../../shared/profile.ts';
import type { Site } from '../../clients/kit/client.ts';
import type { Engine } from '../../engine/read/engine.ts';
import type { Target } from '../../engine/read/target.ts';
import { exportsOf } from '../../engine/stores/profiles.ts';
import { takenIn } from '../../engine/write/taken.ts';

/** With what their cards show beside the profiles themselves. */
export function profilesShown(engine: Engine, site: Site, profiles: NamedProfile[], target?: Target): NamedProfile[] {
  const hasOverlay = profiles.some(({ profile }) => profile.overlay);
  const taken = target && hasOverlay ? takenIn(engine.journal.readIfSound(), target) : [];
  return profiles.map((named) => ({
    ...named,
    exports: exportsOf(site, named.name),
    command: target?.client.launcher && `tare run ${named.name} -- ${target.client.command}`,
    taken,
  }));
}
