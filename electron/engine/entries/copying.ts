// What a copy takes from another client. It is read here, so that its secrets never pass through the window.
import { keysUsedBy, settingsFor, settingsIn } from '../../../shared/base/entry-settings.ts';
import type { Pair, ServerSpec } from '../../../shared/base/server-spec.ts';
import type { Change } from '../../../shared/changes/change.ts';
import type { CopyChange } from '../../../shared/changes/entry.ts';
import { formatList } from '../../../shared/inventory/format.ts';
import { isSlimmed } from '../../../shared/inventory/slim-settings.ts';
import { entriesOf, isString } from '../../base/json.ts';
import type { ServerEntry, Setup, Verdict } from '../../clients/kit/client.ts';
import { callbackPortOf } from '../../clients/kit/config/entry-fields.ts';
import type { EntryText } from '../../clients/kit/references.ts';
import { anyToolOf } from '../../clients/kit/rules/candidates.ts';
import { unwrapSpec } from '../../clients/kit/slim/spec.ts';
import { OAUTH_SECRET_VARIABLE } from '../../slim/entry/command.ts';
import type { PricedReading } from '../read/engine.ts';
import { entryAt, setupCopiedFrom } from '../read/entries.ts';
import type { Entry } from './entry.ts';
import { writtenMeaning } from './meaning.ts';

export interface Copied {
  meant: Entry<EntryText>;
  notes: string[];
  /** Why the client that it arrives in would not do as the other does. */
  flawIn(after: Setup): string | undefined;
}

/** Keys without which the server gets no credentials, and that only their own client can act on. */
const CLIENTS_OWN = /^(?:envFile|authProviderType|oauth_resource|auth)$|helper$/i;
/** Keys whose effect goes along as switches. */
const SWITCH_KEYS =
  /^(?:(?:en|dis)abled(?:_tools|Tools)?|(?:in|ex)cludeTools|tools|default_tools_approval_mode|trust)$/;
const CONNECT_FIRST = 'Connect it in that client first, so that its rules can go along.';

const alwaysAsks = ({ autonomy, byHints }: Verdict): boolean => autonomy !== 'runs' && !byHints;

/** The sign-in settings of a remote server behind the gateway stand in the gateway's arguments. */
function signInBehind({ gateway, launch }: ServerEntry, spec: ServerSpec): Entry['settings'] {
  if (!gateway || launch.transport === 'stdio' || spec.transport !== 'stdio' || launch.oauth === undefined) return {};
  if (!launch.oauth) return { signIn: false };
  const { clientId, scope: scopes, redirectUri } = launch.oauth;
  const clientSecret = new Map(spec.env).get(OAUTH_SECRET_VARIABLE);
  return { clientId, clientSecret, scopes, callbackPort: callbackPortOf(redirectUri) };
}

/** A client that tries both ways has no need to say which one a server speaks, but another has. */
function withTransport(spec: ServerSpec, { launch }: ServerEntry, implied: Pair[]): ServerSpec {
  if (spec.transport === 'stdio') return spec;
  const isSse = launch.transport === 'auto' && /\/sse\/?(?:\?|$)/.test(launch.url);
  return { ...spec, transport: isSse ? 'sse' : spec.transport, headers: [...new Map([...spec.headers, ...implied])] };
}

function rulesFlaw({ name, unlisted }: CopyChange, other: Setup, after: Setup): string | undefined {
  if (!unlisted) return undefined;
  const [pattern] = other.patternsOn?.(name) ?? [];
  if (pattern) return `Tare does not know which of its tools the rule "${pattern}" meets. ${CONNECT_FIRST}`;
  const [there, here] = [other.verdict(anyToolOf(name)), after.verdict(anyToolOf(name))];
  if (there.offBy || there.autonomy === 'refused')
    return `its tools are off unless a rule names them, and Tare does not know them. ${CONNECT_FIRST}`;
  return there.autonomy === 'asks' && !alwaysAsks(here) && !after.autonomyElsewhere
    ? `its tools ask before they run, which they might not here, and Tare does not know them. ${CONNECT_FIRST}`
    : undefined;
}

function folderFlaw({ name, launch }: ServerEntry, after: Setup): string | undefined {
  const here = after.servers.find((server) => server.name === name)?.launch;
  if (launch.transport !== 'stdio' || here?.transport !== 'stdio' || here.cwd === launch.cwd) return undefined;
  return [launch.command, ...launch.args].some((word) => /^\.\.?(?:$|[\\/])/.test(word))
    ? `its command has a relative path, and this client would start it in ${here.cwd}. Give the whole path first.`
    : undefined;
}

/** What does not go along, in sentences. */
function notesOn(change: CopyChange, other: Setup, server: ServerEntry, { setup }: PricedReading): string[] {
  const { name, asks = [], unlisted } = change;
  const [there, here] = [other.verdict(anyToolOf(name)), setup.verdict(anyToolOf(name))];
  const later = there.offBy ? 'be on' : there.autonomy === 'asks' && here.autonomy === 'runs' && 'run unasked';
  return [
    server.gateway &&
      isSlimmed(server.gateway.settings) &&
      `Slim is not copied, so ${name} arrives with its tools whole. Slim it here after Apply.`,
    !unlisted && later && `A tool that ${name} adds later will ${later} here.`,
    asks.length > 0 &&
      setup.autonomyElsewhere &&
      `Tare cannot carry Asks for ${formatList(asks)}. ${setup.autonomyElsewhere}`,
  ].filter(isString);
}

/** A refusal is in words that follow "Cannot …: ". */
export function copied(change: CopyChange, priced: PricedReading): Copied | string {
  const { name, scope } = change;
  const other = setupCopiedFrom(change, priced);
  const [place, server] = [other?.entries.placeOf(name), other?.servers.find((one) => one.name === name)];
  if (!other || !place || !server) return "it is not in a file of yours or the project's in that client.";
  if (server.source.scope === 'project' && scope !== 'project')
    return "it is the project's own, and would start unasked from your files. Copy it to the project scope.";
  const { launch } = server;
  if (launch.transport === 'ws')
    return 'it is reached over a WebSocket, which only its own client speaks. Add it here by its HTTP address.';

  const { entries } = other;
  const written = entryAt(priced, place);
  const keys = entries.settingKeys(place);
  const own = entries.specOf(written);
  const implied = entries.impliedHeaders?.(written) ?? [];
  const carried = [
    ...Object.keys(entries.fieldsOf(own, written)),
    ...keysUsedBy(written, keys).map((key) => key.replace(/\..*/, '')),
    ...(implied.length > 0 ? ['bearer_token_env_var'] : []),
  ];
  const left = entriesOf(written).flatMap(([key]) => (carried.includes(key) || SWITCH_KEYS.test(key) ? [] : [key]));
  const needed = left.find((key) => CLIENTS_OWN.test(key));
  if (needed)
    return `its entry relies on "${needed}", which only its own client can act on. Add it here, with a variable or a header in place of that.`;

  // A gateway follows one client's rules, so only the server behind it is copied.
  const spec = withTransport(server.gateway ? unwrapSpec(own) : own, server, implied);
  const settings = settingsFor(spec.transport, { ...settingsIn(written, keys), ...signInBehind(server, own) });
  // That is where a server starts anyway.
  if (launch.transport === 'stdio' && launch.cwd === priced.site.project) settings.cwd = undefined;
  return {
    meant: writtenMeaning({ spec, settings }, entries),
    notes: [
      ...(left.length > 0 ? [`Not copied from the entry for ${name}: ${formatList(left)}.`] : []),
      ...notesOn(change, other, server, priced),
    ],
    flawIn: (after) => rulesFlaw(change, other, after) ?? folderFlaw(server, after),
  };
}

/** The switches and Asks that a copy brings along. `after` has the entry already. */
export function switchesCopied(change: CopyChange, after: PricedReading): Change[] {
  const { name: server, scope, off, asks = [] } = change;
  const { setup } = after;
  const isOff = setupCopiedFrom(change, after)?.servers.some(({ name, offBy }) => name === server && offBy);
  const unasked = asks.filter((name) => {
    const verdict = setup.verdict({ server, name });
    return !setup.autonomyElsewhere && !verdict.offBy && !alwaysAsks(verdict);
  });
  return [
    ...off.map((name): Change => ({ kind: 'tool', server, name, enabled: false, scope })),
    ...unasked.map((name): Change => ({ kind: 'autonomy', server, name, autonomy: 'asks', scope })),
    ...(isOff ? [{ kind: 'server', name: server, enabled: false, scope } as const] : []),
  ];
}
