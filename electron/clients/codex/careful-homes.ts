import { stringify } from 'smol-toml';
import type { Offer } from '../../../shared/changes/draft.ts';
import type { ToolRef } from '../../../shared/inventory/inventory.ts';
import { groupedBy } from '../../base/collections.ts';
import { type JsonObject, valueAt } from '../../base/json.ts';
import type { CarefulHome } from '../kit/client.ts';
import type { Layer } from '../kit/config/layers.ts';
import { mergedEntry } from './config.ts';
import { ALLOWED, DENIED } from './rules.ts';

const OFFER: Offer = {
  consents: ['override'],
  label: "Use the project's list for everyone",
  consequence:
    "Codex takes a project's list of tools in place of the one that a teammate keeps for a server of that name.",
};

/** Teammates with a server of their own under each name, and all its tools off by one list or the other. */
export function carefulHomes(file: string, layers: readonly Layer[], tools: readonly ToolRef[]): CarefulHome[] {
  const servers = [...groupedBy(tools, ({ server }) => server)];
  const homeWith = (list: (names: string[]) => JsonObject): CarefulHome => {
    const entries = servers.flatMap(([server, own]) => {
      if (server === null) return [];
      // Codex merges the two entries, and rejects a command beside a URL.
      const url = valueAt(mergedEntry(layers, server), 'url');
      return [[server, { ...(url ? { url } : { command: 'own' }), ...list(own.map(({ name }) => name)) }] as const];
    });
    return { file, text: stringify({ mcp_servers: Object.fromEntries(entries) }), offer: OFFER };
  };
  return [homeWith((names) => ({ [DENIED]: names })), homeWith(() => ({ [ALLOWED]: [] }))];
}
