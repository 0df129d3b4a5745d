import type { Scope } from '../../../shared/inventory/inventory.ts';
import { lazy } from '../../base/collections.ts';
import type { Setup, Site } from '../kit/client.ts';
import { unmodelledNotices } from '../kit/config/unmodelled.ts';
import { featureOf } from './builtins.ts';
import { readConfig } from './config.ts';
import { GrokEditor } from './edit.ts';
import { entryFormat, fileFor } from './entries.ts';
import { guardPlace } from './guard.ts';
import { instructions } from './items/instructions.ts';
import { listedPlugins, plugins } from './items/plugins.ts';
import { skills } from './items/skills.ts';
import { modelOf, variantOf } from './models.ts';
import { Permissions } from './permissions.ts';
import { price } from './price.ts';
import { namingOf } from './rules-on-tool.ts';
import { readServers } from './servers.ts';
import { effectsIn, UNMODELLED } from './settings.ts';
import { hiddenTools, verdictOf } from './verdict.ts';
import { wireName } from './wire.ts';

const CAPABILITIES = {
  extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } },
  elicitation: { form: { schemaValidation: true }, url: {} },
};

export function read(site: Site, version: string): Setup {
  const config = readConfig(site);
  const servers = readServers(config);
  const permissions = new Permissions(config);
  const verdict: Setup['verdict'] = (tool) => verdictOf(config, permissions, tool);
  const allPlugins = lazy(() => listedPlugins(config));
  const hasWorkflows = (): boolean => !verdict({ server: null, name: 'workflow' }).offBy;
  const reachesTeam = (file: string): boolean => config.locations.project.includes(file);
  // The first is the default, and only the user's file can switch a tool.
  const scopes: Scope[] = config.locations.project.length > 0 ? ['user', 'project'] : ['user'];
  return {
    servers,
    problems: [...config.problems, ...unmodelledNotices(UNMODELLED, config)],
    scopes: scopes.map((scope) => ({ scope, file: fileFor(config, scope), reachesTeam: scope === 'project' })),
    handshake: { clientInfo: { name: 'grok-shell', version }, capabilities: CAPABILITIES },
    mode: permissions.mode,
    takesEffect: 'Grok follows this from its next session.',
    model: modelOf(config),
    seed: {},
    entries: entryFormat(config, servers),
    loadingSettings: [],
    guard: guardPlace(config),
    rulesForNewTools: [],
    reachesTeam,
    wireName,
    ruleName: (tool) => (tool.server === null && featureOf(tool.name)?.tools[0]) || wireName(tool),
    verdict,
    ...namingOf(config, permissions),
    namedTools: (server) => [...hiddenTools(config, server)],
    patternsOn: (server) => permissions.patternsOn(server),
    price: (input) => price(variantOf(config, input.model), effectsIn(config), (tool) => !verdict(tool).offBy, input),
    items: [instructions(config), skills(config, allPlugins, hasWorkflows), plugins(config, allPlugins)],
    editor: (context) => new GrokEditor(config, permissions, servers, context).candidates,
  };
}
