// The copies that give a client the project's servers, as the team has them in another.

import type { CopyChange } from '../../../shared/changes/entry.ts';
import { serverIn } from '../../../shared/changes/kind.ts';
import { formatList } from '../../../shared/inventory/format.ts';
import { toolsOf } from '../../../shared/inventory/tool-index.ts';
import type { Profile } from '../../../shared/profile.ts';
import { hasOff } from '../../../shared/profile-switches.ts';
import type { ServerEntry } from '../../clients/kit/client.ts';
import { entryCandidates } from '../../engine/changes/entry.ts';
import { projectsOf } from '../../engine/plan/projects.ts';
import type { Engine, PricedReading, Reading } from '../../engine/read/engine.ts';
import { keyOf } from '../../files/edits/edits.ts';

/** One client, as this person has it and as the project's files alone do. */
export interface Views {
  own: PricedReading;
  team: Reading;
}

export const projectServers = ({ team }: Pick<Views, 'team'>): ServerEntry[] =>
  team.setup.servers.filter(({ source }) => source.scope === 'project');

/** With the team's rules for its tools, and none of this person's. What the profile has off arrives off. */
function copyFrom({ own, team }: Views, server: string, profile: Profile | undefined): CopyChange {
  const names = new Set([...toolsOf(own.inventory, server).map(({ name }) => name), ...team.setup.namedTools(server)]);
  const verdicts = [...names].map((name) => ({ name, ...team.setup.verdict({ server, name }) }));
  const isOff = ({ name, offBy, autonomy }: (typeof verdicts)[number]): boolean =>
    offBy !== null ||
    autonomy === 'refused' ||
    (!!profile && hasOff(own.inventory, profile, { kind: 'tool', server, name, enabled: false }));
  return {
    kind: 'entry',
    action: 'copy',
    name: server,
    scope: 'project',
    from: { client: team.target.client.id, version: team.target.version, asTeam: true },
    off: verdicts.filter(isOff).map(({ name }) => name),
    asks: verdicts.filter((verdict) => !isOff(verdict) && verdict.autonomy === 'asks').map(({ name }) => name),
    unlisted: (serverIn(own.inventory, server)?.measuredAt ?? null) === null,
  };
}

const commandOf = ({ launch }: ServerEntry): string =>
  keyOf(launch.transport === 'stdio' ? [launch.command, ...launch.args] : launch.url);

export async function copiesFor(
  engine: Engine,
  source: Views,
  to: Views,
  profile: Profile | undefined,
): Promise<{ copies: CopyChange[]; unsynced: string[]; notes: string[] }> {
  const [wanted, present] = [projectServers(source), projectServers(to)];
  const [copies, causes] = [[] as CopyChange[], new Map<string, string>()];
  for (const server of wanted) {
    const [copy, there] = [copyFrom(source, server.name, profile), present.find(({ name }) => name === server.name)];
    if (!there) {
      copies.push(copy);
      continue;
    }
    // Some clients read another's file.
    if (there.source.file === server.source.file) continue;
    const update: CopyChange = { ...copy, off: [], asks: [], unlisted: false, updates: true };
    const { open } = await projectsOf(engine, to.own, [update]);
    const found = there.gateway ? 'it is behind Slim. Switch that off, and sync again.' : entryCandidates(update, open);
    if (typeof found !== 'string') copies.push(...(found[0]?.edits.length ? [update] : []));
    else if (!there.gateway || commandOf(there) !== commandOf(server)) causes.set(server.name, found);
  }
  const extra = present.filter(({ name }) => !wanted.some((server) => server.name === name)).map(({ name }) => name);
  const left = `It also has ${formatList(extra)}, which ${source.team.target.client.title} does not. Sync removes nothing.`;
  const notes = [...causes].map(([name, cause]) => `The entry of ${name} stays as it is, and may differ: ${cause}`);
  return { copies, unsynced: [...causes.keys()], notes: [...notes, ...(extra.length > 0 ? [left] : [])] };
}
