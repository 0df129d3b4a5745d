// A client runs what stands in a person's own files without a question, and Tare does too. So the
// question about a project's server has to come before its entry is written anywhere else.

import type { Change } from '../../../shared/changes/change.ts';
import type { AskedServer, Draft, Refusal } from '../../../shared/changes/draft.ts';
import { maskOf } from '../../base/secrets.ts';
import type { ServerEntry } from '../../clients/kit/client.ts';
import { secretsIn } from '../../mcp/protocol/launch-secrets.ts';
import type { Engine, PricedReading } from './engine.ts';
import { setupCopiedFrom } from './entries.ts';
import { serverView } from './server-view.ts';
import type { Target } from './target.ts';

/** The project's server whose entry this change takes out of its file. */
function carriedBy(change: Change, priced: PricedReading): ServerEntry | undefined {
  if (change.kind !== 'entry') return undefined;
  const moves = change.action === 'change' && change.scope !== 'project';
  const origins =
    change.action === 'copy'
      ? // Trust was given to the entry as this person has it, unless one of their own hides that.
        [false, change.from.asTeam].map((asTeam) =>
          setupCopiedFrom({ ...change, from: { ...change.from, asTeam } }, priced),
        )
      : [moves ? priced.setup : undefined];
  return origins
    .flatMap((origin) => origin?.servers ?? [])
    .find(({ name, source }) => name === change.name && source.scope === 'project');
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
export function untrustedOf(engine: Engine, priced: PricedReading, { changes }: Draft): Refusal[] {
  return changes.flatMap((change): Refusal[] => {
    const entry = carriedBy(change, priced);
    const asks = entry && askedAbout(engine, priced.target, entry);
    if (!asks) return [];
    const { name, source } = asks;
    const message = `${source.file} decides what ${name} runs, and in its new place it would start with no question. Trust it first, or leave it where it is.`;
    return [{ changes: [change], rule: null, offers: [], message, asks }];
  });
}
