import type { Switch } from '../../../../shared/changes/change.ts';
import { SCOPES, type Source, type ToolRef } from '../../../../shared/inventory/inventory.ts';
import type { Setup } from '../client.ts';

/** No tool has this name, so only a rule for all of the server's tools covers it. */
export const anyToolOf = (server: string): ToolRef => ({ server, name: 'x-any-tool-0' });

/** What the names of a server's tools start with. */
export const prefixesIn =
  (setup: Setup) =>
  (server: string): string =>
    setup.wireName({ server, name: 'x' }).slice(0, -1);

export const isEditable = (source: Source): boolean => SCOPES.some((scope) => scope === source.scope);

/** It has to stand in the team's file, though a rule of this person's may have the same effect for them already. */
export const isOffForTeam = ({ enabled, scope }: Switch): boolean => !enabled && scope === 'project';
