// What becomes of whatever stands where an entry is to go.
import type { Scope } from '../../../shared/inventory/inventory.ts';
import { entriesOf, valueAt } from '../../base/json.ts';
import type { CandidateEdit, EntryPlace, FileEdit } from '../../clients/kit/client.ts';
import type { PricedReading } from '../read/engine.ts';
import { entryAt } from '../read/entries.ts';

interface Arrival {
  name: string;
  scope: Scope;
  to: EntryPlace;
  /** The entry that is put there. */
  arriving: unknown;
}

/** They say how a server starts, in any client, so none of them may outlive the entry that had it. */
const STARTS = /^(?:type|transport|command|args|env\w*|cwd|\w*url|\w*headers\w*|bearer_\w+|oauth\w*|auth\w*|scopes)$/i;

/**
 * The edits that follow the entry's own, best first, or why it cannot go there. A server's entry is never written over.
 * One that only holds switches, or that the client skips, gives way and leaves its switches to the new one.
 */
export function occupantOf(
  { name, scope, to, arriving }: Arrival,
  priced: PricedReading,
): Pick<CandidateEdit, 'edits' | 'note'>[] | string {
  const { setup, target } = priced;
  const occupant = entryAt(priced, to);
  if (occupant === undefined) return [{ edits: [] }];
  const server = setup.servers.find((candidate) => candidate.name === name);
  const isServer =
    server && [server.source, ...server.shadows].some((one) => one.file === to.file && one.scope === scope);
  const starts = entriesOf(occupant).some(([key, value]) => STARTS.test(key) && value !== '');
  if (isServer && starts) return `${to.file} already has an entry of that name. Change that one.`;

  // Of two values for a key, that of the narrower scope held until now.
  const kept = entriesOf(occupant)
    .filter(([key]) => !STARTS.test(key) && (scope !== 'user' || valueAt(arriving, key) === undefined))
    .map(([key, value]): FileEdit => ({ file: to.file, path: [...to.path, key], op: 'put', value }));
  if (!starts) return [{ edits: kept }];
  const note = `This replaces the entry for ${name} in ${to.file}, which ${target.client.title} does not start.`;
  // One of its other keys may be why the client skips it.
  const switches = kept.filter((edit) => 'path' in edit && /abled|tools/i.test(String(edit.path.at(-1))));
  return [kept, switches].map((edits) => ({ edits, note }));
}
