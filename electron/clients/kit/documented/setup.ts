import type { ToolRef } from '../../../../shared/inventory/inventory.ts';
import type { Setup, Site, Verdict } from '../client.ts';
import { readConfig } from './config.ts';
import type { Description } from './description.ts';
import { candidatesOf } from './edit.ts';
import { entryFormat } from './entries.ts';
import { price, wireNameOf } from './price.ts';
import { type DocumentedServer, readServers } from './servers.ts';

export function read(client: Description, site: Site, version: string): Setup {
  const config = readConfig(client, site);
  const servers = readServers(config);
  const byName = new Map<string | null, DocumentedServer>(servers.map((server) => [server.name, server]));
  const approvals = client.approvals?.(site);
  const scopes = [...config.targets].map(([scope, { file }]) => ({ scope, file, reachesTeam: scope === 'project' }));
  // A switch goes into the server's own entry, so the project leads only where all the entries are its own.
  const leads = servers.length > 0 && servers.every(({ source }) => source.scope === 'project');

  function verdict(tool: ToolRef): Verdict {
    const server = byName.get(tool.server);
    const text = `"${tool.name}" in disabledTools of ${tool.server}`;
    return {
      offBy: server?.disabledTools.has(tool.name) ? { ...server.source, text } : null,
      onBy: null,
      ...(approvals?.autonomyOf(tool, server?.entry ?? {}) ?? { autonomy: 'asks' }),
    };
  }

  return {
    servers,
    problems: config.problems,
    scopes: leads ? scopes : scopes.toReversed(),
    handshake: client.handshake,
    mode: { name: 'unknown', note: client.approvalNote },
    takesEffect: client.takesEffect,
    beforeWriting: client.beforeWriting,
    model: { configured: null, choices: client.models ?? [], resolve: (id) => ({ id, window: null }) },
    seed: {},
    entries: entryFormat(config, servers),
    loadingSettings: [],
    rulesForNewTools: [],
    switchesThroughGateway: true,
    misquotesBatchFiles: client.misquotesBatchFiles,
    autonomyElsewhere: `${client.title} keeps its approvals itself. Change them there.`,
    reachesTeam: (file) => file === config.targets.get('project')?.file,
    wireName: (tool) => wireNameOf(client, tool),
    ruleName: ({ server, name }) => `${server}/${name}`,
    verdict,
    rulesOn: () => [],
    rulesUnseen: () =>
      client.rulesUnseen ?? `Tare cannot read what you switched off or approved inside ${client.title}`,
    namedTools: (server) => [...(byName.get(server)?.disabledTools ?? [])],
    price: (input) => price(client, version, input),
    editor: (context) => (change) => candidatesOf(client, servers, context, change),
  };
}
