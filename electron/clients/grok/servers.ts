import { formatList } from '../../../shared/inventory/format.ts';
import type { Problem, Rule, Source } from '../../../shared/inventory/inventory.ts';
import { valueAt } from '../../base/json.ts';
import type { ServerEntry } from '../kit/client.ts';
import { decidingLayer, ruleOf, sourceOf } from '../kit/config/layers.ts';
import { namesIn } from '../kit/rules/rule-index.ts';
import { type Config, SERVER_LIST } from './config.ts';
import { type Declared, declaredServers } from './declared.ts';
import { entryFlaw } from './entry-check.ts';
import { startOf } from './launch.ts';
import { policyAgainst } from './policy.ts';
import { serverNameFlaw } from './wire.ts';

/** Something that keeps a server from starting. */
export interface Blocker extends Rule {
  kind: 'list' | 'key' | 'stub' | 'other';
}

export interface GrokServer extends ServerEntry {
  blockers: Blocker[];
  /** Its entry is in one of Grok's own files. */
  native: boolean;
  ofFolder: boolean;
}

/** Grok ignores a project's entry that has no command, so this is the least that stops a server there. */
export const STUB = { command: '', enabled: false };

const isOff = ({ entry }: Declared): boolean => valueAt(entry, 'enabled') === false;

export const isStub = (declared: Declared): boolean =>
  declared.source.scope === 'project' && isOff(declared) && valueAt(declared.entry, 'command') === '';

function blockersOf(config: Config, declared: Declared): Blocker[] {
  const { name, source } = declared;
  const list = decidingLayer(config.layers, ...SERVER_LIST);
  const blocker = (kind: Blocker['kind'], at: Source, text: string): Blocker => ({ kind, ...sourceOf(at), text });
  const keyIn = declared.ofFolder ? source : (decidingLayer(config.layers, 'mcp_servers', name, 'enabled') ?? source);
  return [
    ...(isOff(declared) ? [blocker('key', keyIn, `mcp_servers.${name}.enabled = false`)] : []),
    ...(list && namesIn(valueAt(list.value, ...SERVER_LIST)).has(name)
      ? [blocker('list', list, `disabled_mcp_servers: "${name}"`)]
      : []),
  ];
}

/** `all` are the entries of one name, highest priority first. */
function resolve(config: Config, all: Declared[]): GrokServer[] {
  const winner = all.find((declared) => !isStub(declared));
  if (!winner) return [];
  const { name, source, native } = winner;
  const start = startOf(config, winner);
  const stubs = all.slice(0, all.indexOf(winner));
  const blockers: Blocker[] = [
    ...policyAgainst(config, winner, start.launch).map((rule): Blocker => ({ ...rule, kind: 'other' })),
    ...stubs.map((stub): Blocker => ({ ...stub.source, kind: 'stub', text: `mcp_servers.${name}.enabled = false` })),
    ...blockersOf(config, winner),
  ];
  // A name that an untrusted folder declares is dropped, even where the user's own files declare it too.
  if (!config.trusted && all.some((declared) => declared.ofFolder && !isStub(declared))) {
    const text = `The missing trust for ${config.locations.trustKey}`;
    blockers.push({ kind: 'other', file: config.locations.trustStore, scope: 'user', text });
  }
  const [first] = blockers;
  return [
    {
      name,
      source,
      plugin: winner.plugin,
      shadows: all.slice(stubs.length + 1).map((hidden) => hidden.source),
      ...start,
      offBy: first ? ruleOf(first) : null,
      starts: !first,
      skipped: serverNameFlaw(name),
      blockers,
      native,
      ofFolder: winner.ofFolder,
    },
  ];
}

function untrustedNotice({ locations, asksForTrust }: Config, servers: GrokServer[]): Problem[] {
  const { trustStore: file, trustKey } = locations;
  const names = servers
    .filter(({ offBy, ofFolder }) => (asksForTrust ? ofFolder && !offBy : offBy?.file === file))
    .map(({ name }) => name);
  if (names.length === 0) return [];
  const [listed, them] = [formatList(names), names.length === 1 ? 'it' : 'them'];
  const effect = asksForTrust
    ? `yet. In a terminal it asks, and quits on a no, so Tare counts ${listed}. \`grok -p\` skips ${them}`
    : `and silently skips ${listed}, so Tare does not count ${them}`;
  const message = `Grok does not trust ${trustKey} ${effect}. To trust the folder, run \`grok --trust\` in it.`;
  return [{ kind: 'notice', file, message }];
}

export function readServers(config: Config): GrokServer[] {
  const byName = new Map<string, Declared[]>();
  for (const declared of declaredServers(config)) {
    const { name, source, native } = declared;
    const flaw = entryFlaw(declared.entry);
    if (flaw) {
      const message = `Grok skips this entry for "${name}": ${flaw}. Mend it or remove it.`;
      config.problems.push({ kind: 'notice', file: source.file, message });
    }
    // In another client's file, an entry that is off gives way to the next of its name.
    else if (native || !isOff(declared)) byName.set(name, [...(byName.get(name) ?? []), declared]);
  }
  const servers = [...byName.values()].flatMap((all) => {
    // An untrusted folder's plugins are not loaded, so they take no name from another server.
    const loaded = all.filter(({ ofFolder, source }) => config.trusted || !ofFolder || source.scope !== 'plugin');
    return resolve(config, loaded.length > 0 ? loaded : all);
  });
  config.problems.push(...untrustedNotice(config, servers));
  return servers;
}
