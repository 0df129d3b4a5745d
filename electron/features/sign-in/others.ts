// Removing an entry, or changing its URL, leaves its sign-in alone: undo may bring the entry back, and another
// project or client may use the same URL. So a sign-in has to be found without its entry.
import type { OtherSignIn } from '../../../shared/inventory/inventory.ts';
import type { ServerEntry } from '../../clients/kit/client.ts';
import type { Engine } from '../../engine/read/engine.ts';
import type { Target } from '../../engine/read/target.ts';
import { idOf, takesSignIn } from '../../mcp/sign-in/grant.ts';
import type { Label } from '../../mcp/sign-in/vault.ts';

interface Kept {
  id: string;
  label: Label | undefined;
}

/** The sign-ins that none of these entries uses. */
export function otherSignIns(engine: Engine, servers: readonly ServerEntry[]): Kept[] {
  const all = engine.signIns.all();
  if (all.length === 0) return [];
  const used = new Set(servers.flatMap(({ launch }) => (takesSignIn(launch) ? [idOf(launch.url)] : [])));
  return all.filter(({ id }) => !used.has(id));
}

export const shownSignIn = ({ id, label }: Kept): OtherSignIn => ({
  id,
  server: label?.server ?? null,
  host: label?.host ?? null,
});

/** By its id, its URL, or the name that it had here. Elsewhere the same name may be another server's. */
export function isNamed({ id, label }: Kept, name: string, { client, project }: Target): boolean {
  if (id === name || id === idOf(name)) return true;
  return label?.server === name && label.client === client.id && (label.project ?? project) === project;
}
