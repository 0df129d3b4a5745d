import { SCOPES, type ScopeChoice, type ToolRef } from '../../../shared/inventory/inventory.ts';
import type { Setup, Site } from '../kit/client.ts';
import { unmodelledNotices } from '../kit/config/unmodelled.ts';
import { approvedPrefixes } from './approved-prefixes.ts';
import { carefulHomes } from './careful-homes.ts';
import { readConfig } from './config.ts';
import { CodexEditor } from './edit.ts';
import { entryFormat } from './entries.ts';
import { guardPlace } from './guard.ts';
import { readItems } from './items/index.ts';
import { loadingSettings } from './loading.ts';
import { projectFile, userFile } from './locations.ts';
import { loadingModeOf, measuredFor, modelOf, usesOpenAi } from './models.ts';
import { wireName } from './names.ts';
import { throughPlugins } from './plugins.ts';
import { price } from './price.ts';
import { ALLOWED, builtinSwitches, DENIED, listIn, modeOf, verdictOf } from './rules.ts';
import { namingOf } from './rules-on-tool.ts';
import { readServers } from './servers.ts';
import { effectsIn, UNMODELLED } from './settings.ts';

export function read(site: Site, version: string): Setup {
  const config = readConfig(site);
  const { layers } = config;
  const servers = readServers(config);
  const entries = entryFormat(config, servers);
  const model = modelOf(layers);
  const reachesTeam = (file: string): boolean =>
    layers.some((layer) => layer.file === file && layer.scope === 'project');
  // In a folder that Codex does not trust, nothing in the project's file would hold.
  const shared = projectFile(site, site.project);
  const scopes: ScopeChoice[] = reachesTeam(shared) ? [{ scope: 'project', file: shared, reachesTeam: true }] : [];
  const isOff = (tool: ToolRef): boolean => verdictOf(layers, tool).offBy !== null;
  const ruleName = ({ server, name }: ToolRef): string =>
    server === null ? (builtinSwitches(layers, name)[0]?.path.join('.') ?? name) : JSON.stringify([server, name]);
  const approved = approvedPrefixes(config);
  const { providers, ...ofItems } = readItems(config);
  const pricing = {
    servers,
    openAi: usesOpenAi(layers),
    isOff,
    effects: effectsIn(config),
    approved: approved.text,
    ...ofItems,
  };
  return {
    servers,
    problems: [...config.problems, ...approved.problems, ...unmodelledNotices(UNMODELLED, config)],
    scopes: [...scopes, { scope: 'user', file: userFile(site), reachesTeam: false }],
    whyNoProjectScope:
      config.trust === 'trusted' ? undefined : 'For the project scope, start Codex here and trust the folder first.',
    handshake: {
      clientInfo: { name: 'codex-mcp-client', title: 'Codex', version },
      capabilities: {
        experimental: { 'codex/auth-change': {} },
        extensions: { 'codex/connection-lease': {} },
        elicitation: { form: {}, url: {} },
      },
    },
    mode: modeOf(layers),
    takesEffect: 'Start a new Codex session for this to take effect.',
    model,
    seed: {},
    entries,
    loadingSettings: loadingModeOf(measuredFor(model.configured)) === 'eager' ? [] : loadingSettings(servers, entries),
    guard: guardPlace(config),
    rulesForNewTools: SCOPES,
    carefulHomes: (tools) => carefulHomes(userFile(site), layers, tools),
    reachesTeam,
    wireName,
    ruleName,
    verdict: (tool) => verdictOf(layers, tool),
    ...namingOf(config),
    namedTools: (server) => [...new Set([DENIED, ALLOWED].flatMap((key) => [...(listIn(layers, server, key) ?? [])]))],
    price: (input) => price(pricing, input),
    items: providers,
    editor: (given) => throughPlugins(config.plugins, given, (context) => new CodexEditor(layers, context).candidates),
  };
}
