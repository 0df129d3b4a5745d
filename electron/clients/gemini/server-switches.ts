import type { Rule } from '../../../shared/inventory/inventory.ts';
import { valueAt } from '../../base/json.ts';
import { counts } from '../kit/config/scopes.ts';
import { type Config, type Item, listsAt, unionAt } from './config.ts';
import { readJson } from './json-file.ts';

export const EXCLUDED = ['mcp', 'excluded'];

/** What keeps a server from starting. */
export interface Blockers {
  excluded: Item[];
  /** Its switch in the enablement file. */
  disabled: Rule | null;
  /** Those that Tare leaves alone. */
  others: Rule[];
}

const normal = (name: string): string => name.toLowerCase().trim();

export const enablementPath = (server: string): string[] => [normal(server), 'enabled'];

/** The allow lists are intersected, and an empty result allows every server. */
function notAllowed(config: Config, server: string): Rule[] {
  const lists = listsAt(config, config.layers, ['mcp', 'allowed']);
  const lacking = (wanted: string): typeof lists =>
    lists.filter(({ items }, index) =>
      items.every(({ name }) => (index === 0 ? name !== wanted : normal(name) !== normal(wanted))),
    );
  if (!lists[0]?.items.some(({ name }) => lacking(name).length === 0)) return [];
  return lacking(server).map(({ file, scope }) => ({ file, scope, text: 'The list mcp.allowed' }));
}

export function readBlockers(config: Config): (server: string) => Blockers {
  const { site, locations, problems } = config;
  const source = { file: locations.enablement, scope: 'user' } as const;
  const tolerance = { comments: false, effect: 'Gemini CLI starts no server.' };
  const enablement = counts(site, 'user') ? readJson(site, source.file, tolerance, problems) : undefined;
  const unreadable = problems.some(({ file }) => file === source.file) ? [{ ...source, text: 'An error' }] : [];
  const excluded = unionAt(config, EXCLUDED);
  return (server) => ({
    excluded: excluded.filter(({ name }) => name === server),
    disabled:
      (valueAt(enablement, ...enablementPath(server)) ?? true)
        ? null
        : { ...source, text: `"${normal(server)}": { "enabled": false }` },
    others: [...notAllowed(config, server), ...unreadable],
  });
}
