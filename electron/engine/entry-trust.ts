// A client runs what stands in a person's own files without a question, and Tare does too. So the
// question about a project's server has to come before its entry is written anywhere else.
import type { AskedServer, Change, Draft, Refusal } from '../../shared/draft.ts';
import type { ServerEntry } from '../clients/client.ts';
import { maskOf, secretsIn } from '../secrets.ts';
import type { Engine, Snapshot } from './engine.ts';
import { setupCopiedFrom } from './entries.ts';
import { serverView } from './server-view.ts';
import type { Target } from './target.ts';

/** The project's server whose entry this change takes out of its file. */
function carriedBy(change: Change, snapshot: Snapshot): ServerEntry | undefined {
  if (change.kind !== 'entry') return undefined;
  const moves = change.action === 'change' && change.scope !== 'project';
  const origin = change.action === 'copy' ? setupCopiedFrom(change, snapshot) : moves ? snapshot.setup : undefined;
  return origin?.servers.find(({ name, source }) => name === change.name && source.scope === 'project');
}

/** What a person has to see of a server that waits for their trust. Undefined once it may start. */
export function askedAbout(engine: Engine, target: Target, entry: ServerEntry): AskedServer | undefined {
  const awaitedTrust = entry.fromProject && engine.awaitedTrust(target, entry, engine.trust.read());
  if (!awaitedTrust) return undefined;
  const facts = { listing: undefined, attempt: undefined, signIn: null, awaitedTrust };
  const { name, source, command, untrusted } = serverView(entry, facts, maskOf(secretsIn(entry)));
  return { name, source, command, untrusted };
}

/** Refuses to move or copy a project's server until it is trusted as it stands now. */
export function untrustedOf(engine: Engine, snapshot: Snapshot, { changes }: Draft): Refusal[] {
  return changes.flatMap((change): Refusal[] => {
    const entry = carriedBy(change, snapshot);
    const asks = entry && askedAbout(engine, snapshot.target, entry);
    if (!asks) return [];
    const { name, source } = asks;
    const message = `${source.file} decides what ${name} runs, and in its new place it would start with no question. Trust it first, or leave it where it is.`;
    return [{ changes: [change], rule: null, offers: [], message, asks }];
  });
}
