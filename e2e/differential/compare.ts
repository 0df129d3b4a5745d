import path from 'node:path';
import type { Sent } from '../../electron/clients/kit/verify/request.ts';
import { providerConfig } from '../../electron/clients/opencode/verify-run.ts';
import { ListingCache, listingKey } from '../../electron/mcp/cache.ts';
import { selectionOf } from '../../shared/changes/selection.ts';
import { weigh } from '../../shared/totals/totals.ts';
import { captureEach, NoRequestError } from '../clients/harness/capture.ts';
import { quickSession } from '../clients/sample.ts';
import type { Scratch } from '../support/scratch.ts';
import { type Program, Workbench } from '../support/workbench.ts';

/** Stands in for the tools where a client does not start. */
export const NO_REQUEST = 'no request';

/** Tare on a project whose servers are all the listing server, with what each would list already cached. */
export async function benchIn(scratch: Scratch, program: Program, project: string): Promise<Workbench> {
  const bench = new Workbench(scratch, program, {
    project,
    ...quickSession(program),
    variables: { OPENCODE_CONFIG_CONTENT: providerConfig({}) },
  });
  const { setup } = await bench.load();
  const cache = new ListingCache(bench.engine.environment.dataDir);
  for (const { launch } of setup.servers) {
    const listed = JSON.parse((launch.transport === 'stdio' && launch.args.at(-1)) || '{}');
    const listing = { instructions: null, ...listed, capabilities: {}, warnings: [], measuredAt: Date.now() };
    cache.write(listingKey(launch, setup.handshake), [], listing);
  }
  return bench;
}

/** Each tool that Tare says is in the request, marked where only its name or its catalog line is. */
export async function expectedBy(bench: Workbench): Promise<string[]> {
  const inventory = await bench.inventory();
  if (inventory.problems.some(({ kind }) => kind === 'broken')) return [NO_REQUEST];
  const selection = selectionOf(inventory);
  const { figures } = weigh(inventory, selection);
  return inventory.tools.flatMap((tool) => {
    const { sent, form, tokens } = figures(tool);
    if (!sent || form === 'nothing' || tokens === null) return [];
    return form === 'line' ? `${tool.wireName} (line)` : tool.wireName;
  });
}

function toolsIn({ tools, lines }: Sent): string[] {
  return [...tools.map(({ name }) => name), ...lines.map(({ name }) => `${name} (line)`)];
}

/** What the real program sends in each of these folders. */
export async function sentBy(scratch: Scratch, program: Program, projects: string[]): Promise<string[][]> {
  const { home, system, root } = scratch;
  const requests = await captureEach(
    { program, home, system, project: path.join(root, 'project'), ...quickSession(program) },
    projects,
  );
  return requests.map((sent) => (sent instanceof NoRequestError ? [`${NO_REQUEST}: ${sent.output}`] : toolsIn(sent)));
}
