// Whether a client, reading the planned files, would start the server that was meant.
import { isString, stringMapOf } from '../../base/json.ts';
import type { ServerEntry, Setup, Site } from '../../clients/kit/client.ts';
import type { EntryText } from '../../clients/kit/references.ts';
import type { Launch } from '../../mcp/protocol/listing.ts';
import type { Reading } from '../read/engine.ts';
import { type Entry, referencesIn, type Slot, titleOf, valuesOf } from './entry.ts';

/** Undefined where it holds something that only the client can fill in. */
function expected(text: EntryText, { reach }: ServerEntry): string | undefined {
  const variables = stringMapOf({ ...reach.variables, ...reach.ofProject });
  const words = text.map((part) =>
    isString(part) ? part : part.kind === 'variable' ? variables[part.name] : undefined,
  );
  return words.includes(undefined) ? undefined : words.join('');
}

function found(launch: Launch, { group, name = '', at = 0 }: Slot): string | undefined {
  if (launch.transport === 'stdio')
    return group === 'env' ? launch.env[name] : group === 'args' ? launch.args[at] : launch.command;
  if (group === 'clientId' || group === 'clientSecret') return launch.oauth ? launch.oauth[group] : undefined;
  return group === 'headers' ? launch.headers[name] : launch.url;
}

function difference(meant: Entry<EntryText>, server: ServerEntry, title: string): string | undefined {
  const { launch } = server;
  const { transport } = meant.spec;
  const isSameKind = launch.transport === 'stdio' ? transport === 'stdio' : transport !== 'stdio';
  if (!isSameKind)
    return `${title} would join it with other keys for that name, and reach it in another way. Remove those first.`;
  const causes = valuesOf(meant).map(([slot, text]) => {
    // A folder is read as a whole path, and a client may put its own PATH first.
    const wanted = slot.group === 'cwd' ? undefined : expected(text, server);
    const got = found(launch, slot);
    if (wanted === undefined || got === wanted || (slot.name === 'PATH' && got?.endsWith(wanted))) return undefined;
    if (got === undefined) return `${title} would not give the server ${titleOf(slot)}. Leave it out.`;
    return text.some((part) => isString(part) && /[${]/.test(part))
      ? `${title} would take a part of ${titleOf(slot)} for a variable. Put the whole value into a variable, and name that.`
      : `${title} would take ${titleOf(slot)} from another key of the entry. Remove that key from ${server.source.file} first.`;
  });
  return causes.find(Boolean);
}

/**
 * In words that follow "Cannot …: ". A variable that is not set here gets a stand-in first, since a client that leaves
 * it as text could not otherwise be told from one that fills it in.
 */
export function misreading(
  name: string,
  meant: Entry<EntryText>,
  { target: { client }, readAt }: Reading,
  { site, setup }: { site: Site; setup: Setup },
): string | undefined {
  const { environment } = site;
  const standIns = valuesOf(meant)
    .flatMap(([, text]) => referencesIn(text))
    .flatMap((part) => (part.kind === 'variable' && !environment.variables[part.name] ? [part.name] : []))
    .map((variable) => [variable, `value-of-${variable}`]);
  const variables = { ...environment.variables, ...Object.fromEntries(standIns) };
  const { servers } = standIns.length > 0 ? readAt({ ...site, environment: { ...environment, variables } }) : setup;
  const server = servers.find((candidate) => candidate.name === name);
  // The values of a gateway's entry are the gateway's, and its launch is the server's.
  return server && !server.gateway ? difference(meant, server, client.title) : undefined;
}
