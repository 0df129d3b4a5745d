import { isDeepStrictEqual } from 'node:util';
import type { ServerSpec } from '../../../../shared/base/server-spec.ts';
import { type GatewaySettings, isSlimmed } from '../../../../shared/inventory/slim-settings.ts';
import { memoized } from '../../../base/collections.ts';
import { isObject, isString, type JsonObject, valueAt } from '../../../base/json.ts';
import { keyOf, sameJson } from '../../../files/edits/edits.ts';
import type { RemoteLaunch } from '../../../mcp/protocol/listing.ts';
import { OAUTH_SECRET_VARIABLE } from '../../../slim/entry/command.ts';
import { BARE_COMMAND, launcherFile } from '../../../slim/entry/launcher.ts';
import type { CandidateEdit, EditContext, EntryPlace, FileEdit, ServerEntry, Setup, Site } from '../client.ts';
import { commandEdits, withFields } from './entry-edits.ts';
import { unwrapSpec, wrapSpec } from './spec.ts';

/** Keys with which a client proves itself to a remote server in ways that no other program can. */
const CLIENTS_OWN = /^(?:authProviderType|auth)$/;
const SIGN_IN_KEYS = /^(?:oauth|bearer_token|scopes$)/;

export interface Rewriting extends Pick<EditContext, 'ownershipOf'> {
  client: string;
  site: Site;
  setup: Setup;
}

interface Written {
  server: ServerEntry;
  place: EntryPlace;
  entry: JsonObject;
}

const needsGateway = (settings: GatewaySettings): boolean => isSlimmed(settings) || settings.off.length > 0;

const carriedSecret = (spec: ServerSpec): string | undefined =>
  spec.transport === 'stdio' ? new Map(spec.env).get(OAUTH_SECRET_VARIABLE) : undefined;

function writtenEntry({ site, setup }: Pick<Rewriting, 'site' | 'setup'>, name: string): Written | string {
  const server = setup.servers.find((candidate) => candidate.name === name);
  if (!server) return 'it is no longer configured.';
  const place = setup.entries.placeOf(name);
  const entry = place && valueAt(site.files.json(place.file).value, ...place.path);
  if (!place || !isObject(entry)) return `it comes from ${server.source.file}, which is not yours to edit.`;
  if (server.launch.transport === 'ws')
    return `its entry in ${place.file} is for a WebSocket, which the gateway does not speak. Use its HTTP address, if it has one.`;
  // Another file may add the helper.
  const helper = Object.keys(entry).find((key) => /helper$/i.test(key));
  if ('helper' in server.launch)
    return `its entry in ${place.file} gets its headers from ${helper ? `"${helper}"` : 'a helper'}, which the gateway does not run. Use a header.`;
  const own = server.launch.transport !== 'stdio' && Object.keys(entry).find((key) => CLIENTS_OWN.test(key));
  if (own) return `its entry in ${place.file} signs in through "${own}", which only the client can do. Use a header.`;
  return { server, place, entry };
}

/** `cmd /C` drops the first and the last quote of a line that has more than two, which cuts the launcher's path. */
function misquoting({ site, setup }: Pick<Rewriting, 'site' | 'setup'>, { server, entry }: Written): string | null {
  const launcher = launcherFile(site.environment);
  if (!setup.misquotesBatchFiles || !/ .*\.cmd$/.test(launcher)) return null;
  const spec = unwrapSpec(setup.entries.specOf(entry));
  const words = [server.name, ...(spec.transport === 'stdio' ? [spec.command, ...spec.args] : [])];
  if (!words.some((word) => /[\s"]|^$/.test(word))) return null;
  return `the client could not start it through ${launcher}, since both that path and a word of its entry need quotes. Take the spaces out of its name, command and arguments.`;
}

/** Why a server's entry cannot be given to the gateway, if so. */
export function obstacleTo(reading: Pick<Rewriting, 'site' | 'setup'>, name: string): string | null {
  const written = writtenEntry(reading, name);
  return isString(written) ? written : misquoting(reading, written);
}

/**
 * The entry with the gateway in front. Its PATH is best renamed, so that only the server gets it. The second form
 * leaves it, for a client that adds to its value and for a file in which it cannot be renamed.
 */
function wrapped(
  { client, site, setup }: Omit<Rewriting, 'ownershipOf'>,
  written: Written,
  settings: GatewaySettings,
  behind?: ServerSpec,
): ServerSpec[] {
  const { server, place, entry } = written;
  const spec = setup.entries.specOf(entry);
  const secrets = [
    carriedSecret(spec),
    valueAt(entry, 'oauth', 'clientSecret'),
    valueAt(entry, 'oauth', 'client_secret'),
  ];
  const gateway = {
    program: setup.reachesTeam(place.file) ? BARE_COMMAND : launcherFile(site.environment),
    client,
    server: server.name,
    // Any other entry serves many projects, or the same one on many machines.
    project: server.source.scope === 'local' ? site.project : undefined,
    settings,
    launch: server.launch,
    reach: server.reach,
    oauthSecret: secrets.find(isString),
    earlier: spec.transport === 'stdio' ? spec.env : [],
  };
  const renamed = wrapSpec(behind ?? unwrapSpec(spec), gateway, setup.entries);
  const left = wrapSpec(behind ?? unwrapSpec(spec), { ...gateway, stays: /^PATH$/i }, setup.entries);
  return sameJson(renamed, left) ? [renamed] : [renamed, left];
}

/** A gateway's entry with another server behind it, or why that cannot be. */
export function withBehind(
  reading: Omit<Rewriting, 'ownershipOf'>,
  name: string,
  behind: ServerSpec,
): ServerSpec | string {
  const written = writtenEntry(reading, name);
  if (isString(written)) return written;
  const { launch, gateway } = written.server;
  const before = unwrapSpec(reading.setup.entries.specOf(written.entry));
  if (!gateway || before.transport !== behind.transport)
    return 'its transport cannot change behind Slim. Switch Slim off first.';
  // A variable that is new has to pass the gateway as the others do.
  const added = behind.transport === 'stdio' &&
    launch.transport === 'stdio' && { env: { ...Object.fromEntries(behind.env), ...launch.env } };
  const server = { ...written.server, launch: { ...launch, ...added } };
  const forms = wrapped(reading, { ...written, server }, gateway.settings, behind);
  const kept = reading.setup.entries.specOf(written.entry);
  const hasPath = kept.transport === 'stdio' && kept.env.some(([variable]) => /^PATH$/i.test(variable));
  return (hasPath ? forms.at(-1) : forms[0]) ?? kept;
}

/** A remote entry changes its kind, so it is replaced whole, and its text is kept to be put back. Best first. */
function remoteEdits(
  { setup, ownershipOf }: Rewriting,
  written: Written,
  launch: RemoteLaunch,
  next: ServerSpec,
): FileEdit[][] {
  const { server, place, entry } = written;
  const spec = setup.entries.specOf(entry);
  const fields = setup.entries.fieldsOf(next);
  const holdsUrl = (key: string): boolean => spec.transport !== 'stdio' && entry[key] === spec.url;
  const replaced = [
    ...Object.keys({ ...setup.entries.fieldsOf(spec, entry), ...fields }),
    ...Object.keys(entry).filter((key) => SIGN_IN_KEYS.test(key) || holdsUrl(key)),
  ];
  const entryWith = (own: JsonObject): JsonObject => withFields(entry, replaced, own);
  const release: FileEdit[] =
    server.gateway && ownershipOf(place.file).value(place.path, entry) ? [{ ...place, op: 'release' }] : [];
  if (next.transport === 'stdio') return [[...release, { ...place, op: 'set', value: entryWith(fields) }]];

  // Where the text was not kept, the entry is built again from what the gateway was told.
  const oauth = launch.oauth && { ...launch.oauth, clientSecret: carriedSecret(spec) };
  const rebuilt = entryWith({
    ...fields,
    ...setup.entries.remoteFields({ transport: launch.transport, oauth }, place),
  });
  const put: FileEdit[] = [{ ...place, op: 'put', value: JSON.parse(keyOf(rebuilt)) }];
  return release.length > 0 ? [release, put] : [put];
}

function editsFor(rewriting: Rewriting, written: Written, next: ServerSpec): FileEdit[][] {
  const { server, place, entry } = written;
  const { entries } = rewriting.setup;
  const [before, after] = [entries.fieldsOf(entries.specOf(entry)), entries.fieldsOf(next)];
  if (sameJson(before, after)) return [[]];
  if (server.launch.transport !== 'stdio') return remoteEdits(rewriting, written, server.launch, next);
  return [commandEdits(entry, [before, after], place, rewriting.ownershipOf(place.file))];
}

/** The candidate edits that give a server's entry these settings, or the reason why there is none. */
export function rewriteCandidates(
  rewriting: Rewriting,
  name: string,
  settings: GatewaySettings,
): CandidateEdit[] | string {
  const written = writtenEntry(rewriting, name);
  if (isString(written)) return written;
  const { server, place, entry } = written;
  const { entries, reachesTeam } = rewriting.setup;
  const wanted = needsGateway(settings) ? settings : undefined;
  if (!wanted && !server.gateway) return [{ edits: [] }];
  const misquoted = wanted && misquoting(rewriting, written);
  if (misquoted) return misquoted;
  // With the same settings too, which brings the entry of an earlier release or of another machine up to date.
  const forms = wanted ? wrapped(rewriting, written, wanted) : [unwrapSpec(entries.specOf(entry))];
  // All of a draft's switches for one server share this test.
  const works = memoized((after: Setup): boolean => {
    const now = after.servers.find((candidate) => candidate.name === name);
    return sameJson(now?.launch, server.launch) && isDeepStrictEqual(now?.gateway?.settings, wanted);
  });
  const note =
    wanted && !server.gateway && reachesTeam(place.file)
      ? `${place.file} reaches your team. Everyone who uses it, you too, will need \`${BARE_COMMAND}\` on their PATH, or ${name} will not start for them.`
      : undefined;
  return forms.flatMap((next) => editsFor(rewriting, written, next)).map((edits) => ({ edits, works, note }));
}
