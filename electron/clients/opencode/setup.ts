import { type Inventory, SCOPES, type Scope } from '../../../shared/inventory/inventory.ts';
import { lazy } from '../../base/collections.ts';
import type { Setup, Site } from '../kit/client.ts';
import { namesUnder, patternsUnder } from '../kit/rules/names.ts';
import { agentOf } from './agents.ts';
import { fileFor, readConfig, SEED } from './config.ts';
import { editorOf } from './edit.ts';
import { entryFormat } from './entries.ts';
import { instructions } from './items/instructions.ts';
import { other } from './items/other.ts';
import { Places } from './items/places.ts';
import { Plugins } from './items/plugins.ts';
import { skills } from './items/skills.ts';
import { Subagents } from './items/subagents.ts';
import { loadingSettings } from './loading.ts';
import { majorOf } from './locations.ts';
import { modelOf } from './models.ts';
import { price } from './price.ts';
import { prefixOf, Rules, ruleName, wildcardOf, wireName } from './rules.ts';
import { namingOf } from './rules-on-tool.ts';
import { readServers } from './servers.ts';
import { unmodelledIn } from './settings.ts';

function modeOf(rules: Rules): Inventory['mode'] {
  const unnamed = rules.all.findLast((rule) => rule.name === '*' && rule.pattern === '*')?.effect ?? 'allow';
  const notes = {
    allow: 'OpenCode runs every tool without asking, unless a rule says otherwise.',
    ask: 'OpenCode asks before every tool that no rule allows.',
    deny: 'OpenCode offers only the tools that a rule lets through.',
  };
  return { name: `${rules.agent} agent`, note: notes[unnamed] };
}

export function read(site: Site, version: string): Setup {
  const major = majorOf(version);
  const config = readConfig(site, major);
  const rules = new Rules(config);
  const servers = readServers(config, rules);
  const entries = entryFormat(config, servers);
  const places = lazy(() => new Places(config));
  const subagents = new Subagents(config, rules, places);
  const reachesTeam = (file: string): boolean =>
    config.sources.some((source) => source.file === file && source.scope === 'project');
  const scopes: Scope[] = reachesTeam(fileFor(config, 'project')) ? ['project', 'user'] : ['user'];
  // A `?` before any `_` is taken for one of Tare's aliases, and read as the name that it stands for.
  const ruleNames = rules.all.map(({ name }) =>
    name.includes('_') && name.indexOf('_') < name.indexOf('?') ? name : name.replace('?', '_'),
  );
  return {
    servers,
    problems: [...config.problems, ...unmodelledIn(config)],
    scopes: scopes.map((scope) => ({ scope, file: fileFor(config, scope), reachesTeam: scope === 'project' })),
    handshake: {
      clientInfo: { name: 'opencode', version },
      capabilities: major === 1 ? { roots: {} } : { roots: {}, elicitation: { form: {}, url: {} } },
    },
    mode: modeOf(rules),
    takesEffect:
      major === 1 ? 'OpenCode 1 notices when it is next started.' : 'OpenCode 2 notices with its next request.',
    model: modelOf(config),
    seed: SEED,
    entries,
    loadingSettings: loadingSettings(config, servers, entries),
    // The exceptions to a deny of `server_*` would override each teammate's own rules.
    rulesForNewTools: SCOPES.filter((scope) => scope !== 'project'),
    carefulHomes: (tools) =>
      ['ask', 'deny'].map((effect) => {
        const names = ['*', ...tools.map((tool) => (tool.server === null ? ruleName(tool) : wildcardOf(tool.server)))];
        const permission = Object.fromEntries(names.map((name) => [name, effect]));
        return { file: fileFor(config, 'user'), text: JSON.stringify({ permission }) };
      }),
    agentOf: (request) => agentOf(request, config, rules, servers),
    reachesTeam,
    wireName,
    ruleName,
    verdict: (tool) => rules.verdict(tool),
    ...namingOf(config, rules),
    namedTools: (server) => namesUnder(server, servers, prefixOf, ruleNames),
    patternsOn: (server) => patternsUnder(prefixOf(server), ruleNames),
    price: (input) => price(config, rules, servers, subagents, input),
    items: [
      instructions(config, places),
      skills(config, rules, places),
      subagents,
      new Plugins(config, places),
      other(
        config,
        rules,
        places,
        servers.map(({ name }) => name),
      ),
    ],
    editor: (context) => editorOf(config, rules, servers, context),
  };
}
