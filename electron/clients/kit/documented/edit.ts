import type { CandidateEdit, EditContext, FileEdit, RuleChange } from '../client.ts';
import type { Description } from './description.ts';
import type { DocumentedServer } from './servers.ts';

/** The switches that a client keeps in a server's entry. With no candidate here, a change is left to the gateway. */
export function candidatesOf(
  client: Description,
  servers: readonly DocumentedServer[],
  context: EditContext,
  change: RuleChange,
): CandidateEdit[] {
  const server = servers.find(({ name }) => name === (change.kind === 'tool' ? change.server : change.name));
  if (!server?.place) return [];
  const { file, path: entry } = server.place;
  const through = (edit: FileEdit): CandidateEdit[] => [{ edits: [edit] }];
  if (change.kind === 'tool' && client.keys.includes('disabledTools')) {
    if (server.disabledTools.has(change.name) !== change.enabled) return [{ edits: [] }];
    return through({
      file,
      op: change.enabled ? 'drop' : 'add',
      path: [...entry, 'disabledTools'],
      value: change.name,
    });
  }
  if (change.kind !== 'server' || !client.keys.includes('disabled')) return [];
  // The key is not documented, so Tare only takes back the app's own, and puts that back.
  const path = [...entry, 'disabled'];
  if (server.offBy) return change.enabled ? through({ file, op: 'set', path, value: false }) : [{ edits: [] }];
  const switchedOn = context.ownershipOf(file).value(path, server.entry.disabled);
  return switchedOn && !change.enabled ? through({ file, op: 'release', path }) : [];
}
