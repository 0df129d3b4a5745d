import type { CarryChange } from '../../../shared/changes/carry.ts';
import type { CandidateEdit, FileEdit, ServerEntry, Setup } from '../../clients/kit/client.ts';
import { sameJson } from '../../files/edits/edits.ts';
import { entryAt } from '../read/entries.ts';
import { spellingAt } from './entry.ts';
import { type ChangeHandler, entryAsRule, type Planning } from './handler.ts';

const serverOf = ({ servers }: Setup, name: string): ServerEntry | undefined =>
  servers.find((server) => server.name === name);

/** No project's files have a say in it, so it asks for no trust wherever it goes. */
export const isOwnEntry = ({ source }: ServerEntry): boolean => source.scope === 'user' || source.scope === 'local';

function lifting(name: string, { editor }: Planning): FileEdit[] {
  const [lifted] = editor({ kind: 'server', name, enabled: true });
  return lifted?.touches?.every(({ scope }) => scope === 'user' || scope === 'local') ? lifted.edits : [];
}

function carrying({ name, from, liftsRules }: CarryChange, planning: Planning): CandidateEdit[] | string {
  const { reading, context } = planning;
  const { setup, site } = reading;
  const donor = from === site.project ? setup : reading.readAt({ ...site, project: from });
  const [server, place] = [serverOf(donor, name), donor.entries.placeOf(name)];
  if (!server || !place || !isOwnEntry(server)) return 'you have no entry of your own for it.';
  const to = setup.entries.placeIn(context.scope, name, place);
  const isShared = setup.reachesTeam(to.file);
  if (isShared && server.gateway)
    return 'it starts the gateway in a way that is meant for you alone. Switch Slim off first.';
  if (entryAt(reading, to) !== undefined) return `${to.file} already has an entry of that name.`;

  const here = serverOf(setup, name);
  const consequence = `Your entry for ${name} is copied into ${to.file}, and your team gets the server too.`;
  const candidate = (spelling: ReturnType<typeof spellingAt>): CandidateEdit => ({
    edits: [
      { ...to, op: 'put', value: entryAt(reading, place), ...spelling },
      ...(liftsRules && here ? lifting(name, planning) : []),
    ],
    ...(isShared && { needs: ['share'], offer: { label: 'Share the entry', consequence }, note: consequence }),
    flawIn: (after) =>
      here && !sameJson(serverOf(after.setup, name)?.launch, here.launch)
        ? `it would not start in the same way from ${to.file}. Give the paths in its entry in full.`
        : undefined,
  });
  return [candidate(spellingAt(reading, place))];
}

export const carry: ChangeHandler<CarryChange> = {
  stage: 'carries',
  isRule: false,
  candidates: carrying,
  isMade: ({ name, scope }, { setup }) => serverOf(setup, name)?.source.scope === scope,
  blocker: ({ name }, lastTry) => entryAsRule(lastTry, name),
  mayAffect: () => ({ shifts: ['on', 'off', 'stricter'], startsOrStops: true }),
  takesEffect: 'starts or stops a server with its next session.',
  followUps: () => [],
};
