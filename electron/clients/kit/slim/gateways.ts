import { type Switch, serverOf } from '../../../../shared/changes/change.ts';
import type { Rule, ToolRef } from '../../../../shared/inventory/inventory.ts';
import { memoized } from '../../../base/collections.ts';
import { messageOf } from '../../../base/errors.ts';
import { launchBehind } from '../../../slim/entry/behind.ts';
import { EVERY_TOOL, NO_GATEWAY, parseServe } from '../../../slim/entry/command.ts';
import type { CandidateEdit, EditContext, Reader, RuleChange, ServerEntry, Setup, Site, Verdict } from '../client.ts';
import { noteSteering, startedInProject } from '../config/starting.ts';
import { namesIn } from '../rules/rule-index.ts';
import { sayInGateway } from './gateway-say.ts';
import { entryDoubt } from './home-doubt.ts';
import { obstacleTo, type Rewriting, rewriteCandidates } from './rewrite.ts';
import { startsGateway } from './spec.ts';

function offRule({ source, gateway }: ServerEntry, name: string): Rule | null {
  const off = namesIn(gateway?.settings.off);
  const written = [EVERY_TOOL, name].find((candidate) => off.has(candidate));
  return written === undefined ? null : { ...source, text: `--off ${written}` };
}

/** Changes the entry in place, since the client's own code holds it too and has to see the real server. */
function seeThrough(entry: ServerEntry, site: Site, setup: Setup): void {
  const { launch } = entry;
  if (launch.transport !== 'stdio' || !startsGateway(launch)) return;
  try {
    const gateway = parseServe(launch.args.slice(1));
    entry.launch = launchBehind(gateway, site.environment.variables, launch);
    const { remote } = gateway;
    if (remote)
      entry.reach = {
        ...entry.reach,
        gatewayEnv: launch.env,
        ...(remote.query === undefined && { queryFor: undefined }),
      };
    entry.gateway = { ...gateway, program: launch.command };
    entry.gatewayLaunch = launch;
    entry.gateway.homeDoubt = entryDoubt(site, setup, entry);
    const said = entry.fromProject;
    if (said) {
      entry.gatewaySay = sayInGateway(entry, site.environment);
      entry.fromProject = [
        ...said,
        ...entry.gatewaySay.filter((line) => !said.some((known) => known.includes(line.replace(/=.*/s, '=')))),
      ];
    }
    entry.offBy ??= offRule(entry, EVERY_TOOL);
  } catch (error) {
    entry.warnings.push(messageOf(error));
  }
}

/** One edit holds all of a draft's switches for a server, so each of them is given the same. */
function switchCandidates(
  rewriting: Rewriting,
  context: EditContext,
  name: string,
  own: (change: Switch) => CandidateEdit[],
): CandidateEdit[] {
  const server = rewriting.setup.servers.find((candidate) => candidate.name === name);
  const settings = server?.gateway?.settings ?? NO_GATEWAY;
  const off = new Set(settings.off);
  for (const change of context.changes) {
    if (serverOf(change) !== name) continue;
    const subject = change.kind === 'tool' ? change.name : EVERY_TOOL;
    if (change.enabled) off.delete(subject);
    else if (own(change).length === 0) off.add(subject);
  }
  const candidates = rewriteCandidates(rewriting, name, { ...settings, off: [...off] });
  // `whyNoCandidate` gives the reason.
  if (typeof candidates === 'string') return [];
  const notes = [
    off.size > 0 &&
      `This client has no setting for that, so Tare's gateway does it, wherever the entry for ${name} holds.`,
    off.has(EVERY_TOOL) && `${name} still starts, with no tools.`,
    off.size > 0 && !server?.gateway && server?.launch.transport !== 'stdio' && signInWarning(name),
  ];
  return candidates.map((candidate) => ({ ...candidate, note: [...notes, candidate.note].filter(Boolean).join(' ') }));
}

export const signInWarning = (name: string): string =>
  `The gateway cannot use the client's sign-in. If ${name} needs one, sign in with Tare first: tare sign-in ${name}.`;

/** Leaves to the gateway each switch for which the client has no setting. */
function gatewayEditor(
  client: string,
  site: Site,
  setup: Setup,
  context: EditContext,
): (change: RuleChange) => CandidateEdit[] {
  const own = setup.editor(context);
  const through = memoized((name: string) => switchCandidates({ client, site, setup, ...context }, context, name, own));
  const isMuted = (name: string): boolean =>
    setup.servers.some((server) => server.name === name && namesIn(server.gateway?.settings.off).has(EVERY_TOOL));
  return (change) => {
    const candidates = own(change);
    if (change.kind === 'server')
      return candidates.length === 0 || (change.enabled && isMuted(change.name)) ? through(change.name) : candidates;
    if (change.kind !== 'tool' || change.server === null || candidates.length > 0) return candidates;
    const isMade = (after: Setup): boolean => (after.verdict(change).offBy === null) === change.enabled;
    return through(change.server).map((candidate) => ({
      ...candidate,
      works: (after) => isMade(after) && (candidate.works?.(after) ?? true),
    }));
  };
}

function throughGateways(client: string, site: Site, setup: Setup): Setup {
  for (const entry of setup.servers) {
    seeThrough(entry, site, setup);
    noteSteering(entry);
  }
  const fronted = new Map<string | null, ServerEntry>(
    setup.servers.filter(({ gateway }) => gateway?.settings.off.length).map((entry) => [entry.name, entry]),
  );
  if (fronted.size === 0 && !setup.switchesThroughGateway) return setup;
  const reading: Setup = {
    ...setup,
    verdict(tool: ToolRef): Verdict {
      const [entry, verdict] = [fronted.get(tool.server), setup.verdict(tool)];
      return entry ? { ...verdict, offBy: verdict.offBy ?? offRule(entry, tool.name) } : verdict;
    },
    namedTools: (server) =>
      [...new Set([...setup.namedTools(server), ...(fronted.get(server)?.gateway?.settings.off ?? [])])].filter(
        (name) => name !== EVERY_TOOL,
      ),
  };
  if (!setup.switchesThroughGateway) return reading;
  return {
    ...reading,
    editor: (context) => gatewayEditor(client, site, setup, context),
    whyNoCandidate: (change) => obstacleTo({ site, setup }, serverOf(change) ?? '') ?? undefined,
  };
}

/** A client's reader as the rest of Tare sees it: an entry that starts the gateway stands for the server behind it. */
export const withGateways =
  (client: string, read: Reader): Reader =>
  (given, version) => {
    const site = startedInProject(given);
    return throughGateways(client, site, read(site, version));
  };
