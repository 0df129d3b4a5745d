// Holds each of the team's clients against its budget, and against the profile that has to hold.
import { type Drift, driftOf, type ProfileCheck, type TeamVerdict } from '../../../shared/budget/team.ts';
import { type Change, type ChangeOf, changeId } from '../../../shared/changes/change.ts';
import { serverIn } from '../../../shared/changes/kind.ts';
import { formatPlace } from '../../../shared/inventory/format.ts';
import { changesForProfile, type NamedProfile, type Profile } from '../../../shared/profile.ts';
import { hasOff, switchedIn } from '../../../shared/profile-switches.ts';
import { firstBy } from '../../base/collections.ts';
import { anyToolOf } from '../../clients/kit/rules/candidates.ts';
import type { Wishes } from '../../engine/read/choose-target.ts';
import type { Engine } from '../../engine/read/engine.ts';
import type { Target } from '../../engine/read/target.ts';
import { heldProfile } from '../../engine/stores/profiles.ts';
import type { TeamFile } from '../../engine/stores/team-file.ts';
import { teamBasis } from './budgets.ts';
import { checkOf, type Figures, type MeasureOptions, measure } from './measurement.ts';

type ProfileServer = Profile['servers'][number];

/** By the rules alone, for the tools that this machine has no list of, so that every teammate gets the same verdict. */
function byRules({ inventory, isOff, namedTools }: Figures, profile: Profile, own: ProfileServer): Change[] {
  const server = serverIn(inventory, own.name);
  if (!server?.starts) return [];
  const toggles = (names: readonly string[], enabled: boolean): ChangeOf<'tool'>[] =>
    names
      .map((name) => ({ kind: 'tool', server: own.name, name, enabled }) as const)
      .filter((toggle) => !switchedIn(inventory, toggle) && isOff(toggle) === enabled);
  const hasAllowList = isOff(anyToolOf(own.name));
  return [
    ...toggles(server.measuredAt === null ? (own.on ?? []) : [], true),
    ...toggles(hasAllowList ? namedTools(own.name) : [], false).filter((off) => hasOff(inventory, profile, off)),
  ];
}

/** What it takes for the profile to hold. */
interface Way {
  changes: Change[];
  /** The servers that it has on and the files lack. */
  missing: string[];
  /** Those that the files have off, and that only this person's trust can switch on. */
  stopped: string[];
}

export function wayToProfile(figures: Figures, named: NamedProfile): Way {
  const { inventory, isOff } = figures;
  const { changes } = changesForProfile(inventory, named);
  const wanted = named.profile.overlay ? [] : named.profile.servers.filter(({ enabled }) => enabled !== false);
  // Where a server is not listed, a wildcard may cover a tool that no rule names.
  const isMoot = (change: Change): boolean => change.kind === 'tool' && !change.enabled && isOff(change);
  const ruled = wanted.flatMap((own) => byRules(figures, named.profile, own));
  const names = wanted.map(({ name }) => name);
  return {
    changes: [...firstBy([...changes.filter((change) => !isMoot(change)), ...ruled], changeId).values()],
    missing: names.filter((name) => !serverIn(inventory, name)),
    stopped: inventory.servers
      .filter(({ name, starts, untrusted }) => names.includes(name) && !starts && untrusted)
      .map(({ name }) => name),
  };
}

/** The servers whose every tool has to be known, since the profile keeps off whatever it does not name. */
export const needingLists = ({ inventory, unmeasured, isOff }: Figures, { profile }: NamedProfile): string[] =>
  unmeasured
    .map(({ name }) => anyToolOf(name))
    .filter((tool) => hasOff(inventory, profile, { kind: 'tool', ...tool, enabled: false }) && !isOff(tool))
    .flatMap(({ server }) => server ?? [])
    .filter((name) => !hasOff(inventory, profile, { kind: 'server', name, enabled: false }));

function unmatchedIn({ inventory }: Figures, { profile }: NamedProfile): string[] {
  return profile.servers.flatMap(({ name: server, enabled, off = [] }) => {
    if (enabled === false || serverIn(inventory, server)?.measuredAt === null) return [];
    const lacking = off.filter((name) => !switchedIn(inventory, { kind: 'tool', server, name, enabled: false }));
    return lacking.map((name) => `${server}/${name}`);
  });
}

export function profileCheckOf(figures: Figures, named: NamedProfile): ProfileCheck {
  const { changes, missing, stopped } = wayToProfile(figures, named);
  const broken = figures.inventory.problems.filter(({ kind }) => kind === 'broken');
  const servers = (names: string[], is: Drift['is']): Drift[] =>
    names.map((name) => ({ kind: 'server', server: null, name, is }));
  const drift = [...servers(missing, 'missing'), ...servers(stopped, 'off'), ...changes.flatMap(driftOf)];
  return {
    name: named.name,
    // What a broken file holds is unknown, and would only seem to be gone.
    drift: broken.length > 0 ? [] : drift,
    unmatched: unmatchedIn(figures, named),
    doubts: [
      ...broken.map((problem) => `${formatPlace(problem)}: ${problem.message}`),
      ...needingLists(figures, named).map(
        (name) =>
          `The profile keeps off every tool of ${name} that it does not name, and there is no fresh list of them.`,
      ),
    ],
  };
}

/** As `tare check` finds them. `fallback` is for a file that names no client. */
export async function teamVerdicts(
  engine: Engine,
  wishes: Wishes,
  file: TeamFile,
  fallback: Target,
  options: MeasureOptions,
): Promise<TeamVerdict[]> {
  const named = heldProfile(file);
  const verdicts: TeamVerdict[] = [];
  for (const team of file.clients) {
    const found = teamBasis(engine, wishes, team);
    const figures = await measure(engine, { ...found, target: found.target() ?? fallback }, options);
    const { id, title } = figures.inventory.client;
    verdicts.push({
      client: { id, title },
      budget: team.budget && checkOf({ ...figures, owner: 'team', budget: team.budget }),
      profile: named ? profileCheckOf(figures, named) : null,
    });
  }
  return verdicts;
}
