import path from 'node:path';
import type { Change } from '../../../shared/changes/change.ts';
import { selectionOf } from '../../../shared/changes/selection.ts';
import type { Comparison } from '../../../shared/comparison.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { weigh } from '../../../shared/totals/totals.ts';
import { environmentOf } from '../../base/environment.ts';
import { CLIENTS } from '../../clients/index.ts';
import type { Client, Setup, Site } from '../../clients/kit/client.ts';
import { siteIn } from '../../clients/kit/config/starting.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import { buildInventory } from '../../engine/read/inventory.ts';
import type { Target } from '../../engine/read/target.ts';
import { realPathOf } from '../../files/config-files.ts';
import type { StdioLaunch } from '../../mcp/protocol/listing.ts';

/** A home that exists only in memory, and holds nothing but these servers, so that the client's defaults decide. */
function bareSite(engine: Engine, client: Client, servers: string[]): Site {
  const home = path.join(engine.environment.dataDir, 'no-home');
  const environment = environmentOf({
    home,
    cwd: home,
    variables: { TARE_SYSTEM_DIR: home },
    platform: engine.environment.platform,
  });
  const launchOf = (name: string): [string, StdioLaunch] => [
    name,
    { transport: 'stdio', command: name, args: [], env: {}, cwd: home },
  ];
  const { file, text } = client.demoConfig(environment, servers.map(launchOf));
  const files = engine.siteOf(home).files.again([{ realPath: realPathOf(file), text }]);
  return { ...siteIn(environment, home, files), scopes: ['user'] };
}

const comparedIn = ({ inventory, listings }: PricedReading): string[] =>
  inventory.servers.filter(({ name, starts }) => starts && listings.has(name)).map(({ name }) => name);

/** The open client's servers in another client, with its defaults. `here` is that client's own set-up. */
async function withDefaults(
  engine: Engine,
  priced: PricedReading,
  { client, version, here }: { client: Client; version: string; here: Setup },
): Promise<Inventory> {
  const { inventory, listings } = priced;
  const { session } = inventory;
  const site = { ...bareSite(engine, client, comparedIn(priced)), session };
  // The person's own model for that client, since a model can change the wrapper and the way of loading.
  const model = here.model.configured ?? 'unknown';
  const target: Target = {
    model,
    client,
    version,
    versionFrom: 'chosen',
    project: site.project,
    session,
    counter: priced.target.counter,
  };
  const reader = await client.reader();
  const sources = {
    target,
    site,
    setup: reader(site, version),
    readAt: (other: Site): Setup => reader(other, version),
    factsOf: ({ name }: { name: string }) => ({
      listing: listings.get(name),
      attempt: undefined,
      signIn: null,
      awaitedTrust: null,
    }),
    movedRows: {},
  };
  return (await engine.tokenizer.counting((vocabularies) => buildInventory(sources, vocabularies))).inventory;
}

async function compareIn(
  engine: Engine,
  priced: PricedReading,
  client: Client,
  { version, title }: Client['versions'][number],
): Promise<Comparison> {
  const { inventory } = priced;
  const names = comparedIn(priced);
  const here = (await client.reader())(priced.site, version);
  const isOpen = client.id === inventory.client.id && title === inventory.client.title;
  const there = isOpen ? inventory : await withDefaults(engine, priced, { client, version, here });
  const off = inventory.tools.filter((tool) => tool.server !== null && !tool.enabled);
  const selection = selectionOf(
    there,
    off.map(({ server, name }): Change => ({ kind: 'tool', server, name, enabled: false })),
  );
  const { shares, totals } = weigh(there, selection);
  return {
    client: client.id,
    version,
    title: there.client.title,
    counter: there.counter.id,
    loading: there.loading,
    loadingNote: there.loadingNote,
    unverified: there.unverified ?? false,
    servers: names.map((name) => ({ name, upfront: 0, loaded: 0, ...shares.get(name) })),
    totals: { ...totals, unknown: inventory.servers.filter(({ starts }) => starts).length - names.length },
    scopes: here.scopes.map(({ scope }) => scope),
    present: here.servers.map(({ name }) => name),
  };
}

/** The open client's servers in every client. */
export async function compareClients(engine: Engine, priced: PricedReading): Promise<Comparison[]> {
  const comparisons: Comparison[] = [];
  for (const client of CLIENTS) {
    for (const line of client.versions) comparisons.push(await compareIn(engine, priced, client, line));
  }
  return comparisons;
}
