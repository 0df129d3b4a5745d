import { SCOPES } from '../../../shared/inventory/inventory.ts';
import type { Setup, Site } from '../kit/client.ts';
import { counts } from '../kit/config/scopes.ts';
import { unmodelledNotices } from '../kit/config/unmodelled.ts';
import { readConfig, settingsFile } from './config.ts';
import { GeminiEditor } from './edit.ts';
import { entryFormat } from './entries.ts';
import { guardPlace } from './guard.ts';
import { hooks } from './items/hooks.ts';
import { instructions } from './items/instructions.ts';
import { other } from './items/other.ts';
import { plugins } from './items/plugins.ts';
import { LOADER, Skills } from './items/skills.ts';
import { subagents } from './items/subagents.ts';
import { modelOf } from './models.ts';
import { price } from './price.ts';
import { Rules } from './rules.ts';
import { namingOf } from './rules-on-tool.ts';
import { readServers } from './servers.ts';
import { effectsIn, UNMODELLED } from './settings.ts';
import { wireName } from './wire.ts';

export function read(site: Site, version: string): Setup {
  const config = readConfig(site);
  const servers = readServers(config);
  const rules = new Rules(config, servers);
  const skills = new Skills(config, () => !rules.verdict({ server: null, name: LOADER }).offBy);
  const variables = counts(site, 'environment') ? config.variables : {};
  const reachesTeam = (file: string): boolean => file === config.locations.projectSettings && !config.inHome;
  return {
    servers,
    problems: [...config.problems, ...unmodelledNotices(UNMODELLED, { site, layers: config.layers, variables })],
    scopes: (config.inHome ? (['user'] as const) : (['project', 'user'] as const)).map((scope) => {
      const file = settingsFile(config, scope);
      return { scope, file, reachesTeam: reachesTeam(file) };
    }),
    handshake: {
      clientInfo: { name: 'gemini-cli-mcp-client', version },
      capabilities: { roots: { listChanged: true } },
      asksForResources: true,
    },
    mode: rules.mode,
    takesEffect: 'Gemini CLI reads its settings as it starts, so this holds from the next session.',
    model: modelOf(config),
    seed: {},
    entries: entryFormat(config, servers),
    loadingSettings: [],
    guard: guardPlace(config),
    rulesForNewTools: SCOPES,
    carefulHomes: (tools) => [
      {
        file: config.locations.userSettings,
        text: JSON.stringify({ tools: { confirmationRequired: tools.map(wireName) } }),
      },
    ],
    reachesTeam,
    wireName,
    ruleName: wireName,
    verdict: (tool) => rules.verdict(tool),
    ...namingOf(config, servers, rules),
    namedTools: (server) => rules.namedTools(server),
    patternsOn: (server) => rules.patternsOn(server),
    price: (input) => price(servers, rules, { effects: effectsIn(config), skills: skills.sent() }, input),
    items: [instructions(config), skills, subagents(config, rules), plugins(config), hooks(config), other(config)],
    editor: (context) => new GeminiEditor(config, rules, servers, context).candidates,
  };
}
