import { SCOPES } from '../../../shared/inventory/inventory.ts';
import type { CandidateEdit, RuleChange, Setup, Site } from '../kit/client.ts';
import { setting } from '../kit/config/layers.ts';
import { counts } from '../kit/config/scopes.ts';
import { unmodelledNotices } from '../kit/config/unmodelled.ts';
import { namesUnder, patternsUnder } from '../kit/rules/names.ts';
import { agentOf } from './agents.ts';
import { autoModeOf } from './auto-mode.ts';
import { autonomyCandidates } from './autonomy.ts';
import { alsoReaches } from './checkouts.ts';
import { configuredVariables, readConfig, settingsFile } from './config.ts';
import { ClaudeEditor } from './edit.ts';
import { entryFormat } from './entries.ts';
import { flagsOf } from './flags.ts';
import { keepOutOfGit } from './git-exclude.ts';
import { guardPlace } from './guard.ts';
import { itemProviders } from './items/index.ts';
import { loadingSettings } from './loading.ts';
import { shippedWith } from './measured.ts';
import { modelOf } from './models.ts';
import { price, searchThreshold } from './price.ts';
import { Rules, serverRule, wireName } from './rules.ts';
import { namingOf } from './rules-on-tool.ts';
import { readServers } from './servers.ts';
import { UNMODELLED } from './unmodelled.ts';

export function read(site: Site, version: string): Setup {
  const config = readConfig(site);
  const { locations } = config;
  const servers = readServers(config);
  const rules = new Rules(config);
  const variables = { ...(counts(site, 'environment') && site.environment.variables), ...configuredVariables(config) };
  const entries = entryFormat(config, servers);
  const inHome = locations.projectSettings === locations.userSettings;
  const reachesTeam = (file: string): boolean =>
    (file === locations.projectSettings && !inHome) || locations.projectServers.includes(file);
  const model = modelOf(
    rules.agent?.model ?? setting(config.settings, 'model'),
    setting(config.settings, 'autoCompactEnabled'),
    {
      ...variables,
      ANTHROPIC_MODEL: flagsOf(site).last('model') ?? variables.ANTHROPIC_MODEL,
    },
  );
  const modelId = model.resolve(model.configured ?? '').id;
  const prefixOf = (server: string): string => `${serverRule(server)}__`;
  return {
    servers,
    problems: [...config.problems, ...unmodelledNotices(UNMODELLED, { site, layers: config.settings, variables })],
    scopes: SCOPES.filter((scope) => scope !== 'project' || !inHome).map((scope) => {
      const file = settingsFile(config, scope);
      return { scope, file, reachesTeam: reachesTeam(file) };
    }),
    handshake: {
      clientInfo: { name: 'claude-code', title: 'Claude Code', version },
      capabilities: { roots: { listChanged: true }, elicitation: { form: {}, url: {} } },
    },
    mode: rules.modeNote(autoModeOf(config, version, modelId) === 'on'),
    autonomyChoices: rules.autonomyChoices(),
    takesEffect:
      'A running Claude Code session notices a tool within seconds, but keeps a definition that it has already loaded. A server starts or stops with the next session.',
    model,
    seed: {},
    entries,
    loadingSettings: loadingSettings(config, servers, entries, searchThreshold({ variables, version }, modelId) < 1),
    guard: guardPlace(config),
    rulesForNewTools: [],
    agentOf: (request) => agentOf(request, config, rules, servers),
    alsoReaches: (edit) => alsoReaches(config, edit),
    companionEdits: (file, action) => keepOutOfGit(site, file, action),
    reachesTeam,
    wireName,
    ruleName: wireName,
    verdict: (tool) => rules.verdict(tool),
    ...namingOf(config, rules),
    namedTools: (server) => namesUnder(server, servers, prefixOf, rules.names()),
    patternsOn: (server) => patternsUnder(prefixOf(server), rules.names()),
    price: (input) => price({ config, rules, servers, variables, version }, input),
    items: itemProviders({
      config,
      rules,
      servers,
      variables,
      shipped: (id) => shippedWith(id ?? modelId, site.session),
    }),
    editor(context): (change: RuleChange) => CandidateEdit[] {
      const editor = new ClaudeEditor(config, rules, servers, context);
      return (change) => {
        if (change.kind === 'autonomy') return autonomyCandidates(change, config, rules, context);
        return change.kind === 'new-tools' ? [] : editor.candidates(change);
      };
    },
  };
}
