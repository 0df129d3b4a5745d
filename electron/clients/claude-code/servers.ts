import type { Source } from '../../../shared/inventory/inventory.ts';
import { entriesOf, valueAt } from '../../base/json.ts';
import { keyOf } from '../../files/edits/edits.ts';
import type { ServerEntry } from '../kit/client.ts';
import { misplacedServers } from '../kit/config/problems.ts';
import { counts } from '../kit/config/scopes.ts';
import { type Config, readStrict } from './config.ts';
import { entryFlaw, nameFlaw } from './entry-check.ts';
import { flagServers, flagsOf } from './flags.ts';
import { startOf } from './launch.ts';
import { mainAgentOf } from './main-agent.ts';
import { readPluginServers } from './plugin-servers.ts';
import { type Blocker, blockersOf, isApproved, rejections } from './server-switches.ts';

export interface ClaudeServer extends ServerEntry {
  blockers: Blocker[];
  /** Undefined leaves it to each tool. */
  alwaysLoad: boolean | undefined;
}

interface Declared {
  name: string;
  source: Source;
  entry: unknown;
  plugin?: string;
  variables?: Record<string, string>;
  /** The project decides what it runs, though its scope is another. */
  ofProject?: boolean;
}

const NOT_APPROVED =
  'Not approved in Claude Code yet: a session asks first, and `claude -p` loads it unasked, so Tare takes it as on.';

/** Highest priority first. */
function declaredServers(config: Config): Declared[] {
  const { site, locations, problems } = config;
  const from = (source: Source, holder: unknown): Declared[] =>
    entriesOf(valueAt(holder, 'mcpServers')).map(([name, entry]) => ({ name, source, entry }));
  const fromFile = (file: string, scope: Source['scope']): Declared[] => {
    const value = readStrict(site, file, problems);
    problems.push(...misplacedServers('Claude Code', file, value, 'mcpServers'));
    return from({ file, scope }, value);
  };
  for (const { file, value } of config.settings.filter(({ scope }) => scope !== 'managed')) {
    if (entriesOf(valueAt(value, 'mcpServers')).length === 0) continue;
    const message = `Claude Code takes no servers from a settings file. Move "mcpServers" to the project's .mcp.json, or to ${locations.state}.`;
    problems.push({ kind: 'notice', file, message });
  }

  if (counts(site, 'managed') && site.files.json(locations.managedServers).exists) {
    const message = "While this file exists, Claude Code loads its servers alone, and none of yours or the project's.";
    problems.push({ kind: 'notice', file: locations.managedServers, message });
    return fromFile(locations.managedServers, 'managed');
  }
  const given = flagServers(site).flatMap(({ value, ...source }) => from(source, value));
  if (flagsOf(site).has('strict-mcp-config')) return given;
  const agent = mainAgentOf(config);
  return [
    ...(agent?.servers.map(([name, entry]) => ({ name, entry, source: agent.source, ofProject: agent.ofProject })) ??
      []),
    ...given,
    ...from({ file: locations.state, scope: 'local' }, config.projectState),
    ...locations.projectServers.flatMap((file) => fromFile(file, 'project')),
    ...from({ file: locations.state, scope: 'user' }, config.state),
    ...readPluginServers(config).map(
      ({ file, ...server }): Declared => ({ ...server, source: { file, scope: 'plugin' } }),
    ),
  ];
}

function resolve(config: Config, declared: Declared, shadows: Source[], rejectedBy: Blocker[]): ClaudeServer {
  const { name, source, entry, variables = {}, ofProject } = declared;
  const start = startOf(config, ofProject ? { ...source, scope: 'project' } : source, entry, variables, name);
  const blockers = [...blockersOf(config, name, source, start.launch), ...rejectedBy];
  const pending = source.scope === 'project' && blockers.length === 0 && !isApproved(config, name);
  const alwaysLoad = valueAt(entry, 'alwaysLoad');
  return {
    name,
    source,
    plugin: declared.plugin,
    shadows,
    ...start,
    offBy: blockers[0] ?? null,
    starts: blockers.length === 0,
    skipped: nameFlaw(name),
    warnings: [...start.warnings, ...(pending ? [NOT_APPROVED] : [])],
    blockers,
    alwaysLoad: typeof alwaysLoad === 'boolean' ? alwaysLoad : undefined,
  };
}

/** The main agent's own servers have that scope too. */
export const isOfPlugin = ({ name, source }: ServerEntry): boolean =>
  source.scope === 'plugin' && name.startsWith('plugin:');

const targetOf = ({ launch }: ServerEntry): string =>
  keyOf(launch.transport === 'stdio' ? [launch.command, ...launch.args] : launch.url);

export function readServers(config: Config): ClaudeServer[] {
  const byName = new Map<string, Declared[]>();
  const isCounted = ({ source, ofProject }: Declared): boolean =>
    counts(config.site, source.scope) || (ofProject === true && counts(config.site, 'project'));
  for (const declared of declaredServers(config).filter(isCounted)) {
    const flaw = entryFlaw(declared.entry);
    if (flaw) {
      const message = `Claude Code skips the server "${declared.name}": ${flaw}. Mend its entry to bring it back.`;
      config.problems.push({ kind: 'notice', file: declared.source.file, message });
    } else byName.set(declared.name, [...(byName.get(declared.name) ?? []), declared]);
  }

  const servers = [...byName].flatMap(([name, all]) => {
    const rejectedBy = rejections(config, name);
    const accepted = all.filter(({ source }) => source.scope !== 'project' || rejectedBy.length === 0);
    const [winner, ...hidden] = accepted.length > 0 ? accepted : all;
    const shadows = hidden.map(({ source }) => source);
    return winner ? [resolve(config, winner, shadows, accepted.length > 0 ? [] : rejectedBy)] : [];
  });

  // A plugin's server gives way to a configured one that runs the same thing.
  const running = new Map<string, ClaudeServer>();
  return servers.filter((server) => {
    const twin = running.get(targetOf(server));
    if (twin && isOfPlugin(server)) {
      twin.shadows.push(server.source);
      return false;
    }
    if (server.starts && !twin) running.set(targetOf(server), server);
    return true;
  });
}
