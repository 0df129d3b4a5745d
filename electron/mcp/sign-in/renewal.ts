import type { Network } from '../network/network.ts';
import { type Grant, idOf } from './grant.ts';
import type { Vault } from './vault.ts';

/** So that a token does not run out between two pages of a listing. */
const EXPIRY_MARGIN_MS = 10_000;

export const isDue = ({ expiresAt = Infinity, refreshToken }: Grant): boolean =>
  refreshToken !== undefined && expiresAt - EXPIRY_MARGIN_MS < Date.now();

/** Null where the sign-in has ended. */
export function renew(vault: Vault, stale: Grant, network: Network, timeoutMs: number): Promise<Grant | null> {
  const id = idOf(stale.url);
  return vault.alone(id, async () => {
    const kept = await vault.readById(id);
    // Another Tare has renewed it, or signed out, meanwhile.
    if (kept?.accessToken !== stale.accessToken) return kept;
    const { refresh } = await import('./tokens.ts');
    // Not tied to Cancel: the old refresh token may be spent already, so the new one has to be kept.
    const fresh = await refresh(kept, network, AbortSignal.timeout(timeoutMs));
    await (fresh ? vault.write(fresh) : vault.remove(id));
    return fresh;
  });
}
