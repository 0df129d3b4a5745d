import path from 'node:path';
import * as z from 'zod/mini';
import { isProfileName, type NamedProfile, type Profile, profileShape } from '../../../shared/profile.ts';
import { TareError } from '../../base/errors.ts';
import { unknownName } from '../../base/nearest.ts';
import { CLIENTS } from '../../clients/index.ts';
import type { FileEdit, Site } from '../../clients/kit/client.ts';
import { isExported } from '../../clients/kit/rules/agent-file.ts';
import { OWN_SEED, readChecked, readTeamFile, type TeamFile, teamFilePath } from './team-file.ts';

const shape = z.lazy(() => z.object({ profiles: z.optional(z.record(z.string(), profileShape)) }));

const ownFile = ({ environment }: Site): string => path.join(environment.dataDir, 'profiles.json');

const named = (profiles: Record<string, Profile> | undefined, shared: boolean): NamedProfile[] =>
  Object.entries(profiles ?? {}).map(([name, profile]) => ({ name, profile, shared }));

export const ownProfiles = (site: Site): NamedProfile[] =>
  named(readChecked(site, ownFile(site), shape).profiles, false);

export function teamProfiles({ file, profiles }: TeamFile): NamedProfile[] {
  const odd = Object.keys(profiles ?? {}).find((name) => !isProfileName(name));
  if (odd !== undefined) throw new TareError('usage', `${file}: ${nameRule(odd)}`);
  return named(profiles, true);
}

/** The one that has to hold in each of the team's clients. */
export function heldProfile(team: TeamFile, name = team.profile): NamedProfile | undefined {
  if (name === undefined) return undefined;
  const found = teamProfiles(team).find((own) => own.name === name);
  if (found) return found;
  throw new TareError(
    'usage',
    `${team.file} has no profile named "${name}". Choose one that it has, or save it with: tare profile save NAME --scope project`,
  );
}

const profilesIn = (site: Site, shared: boolean): NamedProfile[] =>
  shared ? teamProfiles(readTeamFile(site)) : ownProfiles(site);

/** A person's own first, since theirs wins where two have one name. A broken file costs only what is in it. */
export function readProfiles(site: Site): { profiles: NamedProfile[]; errors: TareError[] } {
  const errors: TareError[] = [];
  const profiles = [false, true].flatMap((shared) => {
    try {
      return profilesIn(site, shared);
    } catch (error) {
      if (!(error instanceof TareError)) throw error;
      errors.push(error);
      return [];
    }
  });
  return { profiles, errors };
}

/** The subagents that were exported from a profile of this name, for any client. They do not follow the profile. */
export function exportsOf(site: Site, name: string): string[] {
  const files = CLIENTS.flatMap(({ agentPath }) =>
    (['project', 'user'] as const).flatMap((scope) => agentPath?.(site, scope, name) ?? []),
  );
  return [...new Set(files)].filter((file) => isExported(site.files.text(file).text));
}

function nameRule(name: string): string {
  return `"${name}" cannot be a profile's name. Use up to 64 letters, digits, dots, hyphens and underscores.`;
}

/** The team's file is read only if the name is none of the person's own. `shared` narrows it to one of the two. */
export function profileNamed(site: Site, name: string, shared?: boolean): NamedProfile {
  const others: string[] = [];
  for (const place of shared === undefined ? [false, true] : [shared]) {
    const profiles = profilesIn(site, place);
    const found = profiles.find((profile) => profile.name === name);
    if (found) return found;
    others.push(...profiles.map((profile) => profile.name));
  }
  throw unknownName('profile', name, others);
}

/** With no profile, the edit that deletes it. */
export function profileEdit(
  site: Site,
  { name, shared, profile }: Omit<NamedProfile, 'profile'> & Partial<NamedProfile>,
): FileEdit {
  if (!isProfileName(name)) throw new TareError('usage', nameRule(name));
  // Throws if the file is broken, so that it is not written over.
  profilesIn(site, shared);
  const place = {
    file: shared ? teamFilePath(site) : ownFile(site),
    path: ['profiles', name],
    seed: OWN_SEED,
    reachesTeam: shared,
  };
  return profile ? { ...place, op: 'put', value: profile } : { ...place, op: 'delete' };
}

export function renamingEdits(
  site: Site,
  { name, shared, to }: { name: string; shared: boolean; to: string },
): FileEdit[] {
  const { profile } = profileNamed(site, name, shared);
  if (profilesIn(site, shared).some((other) => other.name === to))
    throw new TareError(
      'refused',
      `There is a profile named ${to} already. Choose another name, or delete that one first.`,
    );
  return [profileEdit(site, { name: to, shared, profile }), profileEdit(site, { name, shared })];
}
