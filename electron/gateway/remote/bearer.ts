import type { Environment } from '../../base/environment.ts';
import type { Network } from '../../mcp/network/network.ts';
import { type Grant, idOf, secretsOfGrant } from '../../mcp/sign-in/grant.ts';
import { isDue, renew } from '../../mcp/sign-in/renewal.ts';
import { Vault } from '../../mcp/sign-in/vault.ts';

const RENEWAL_DEADLINE_MS = 30_000;

/** Tare's own sign-in to one server. It renews tokens, and never involves the browser. */
export class Bearer {
  /** Of every grant that it has held, since a server may repeat one in an error. */
  readonly secrets = new Set<string>();
  private readonly id: string;
  private readonly vault: Vault;
  private grant: Grant | null = null;

  constructor(
    url: string,
    environment: Environment,
    private readonly network: Network,
  ) {
    this.id = idOf(url);
    this.vault = new Vault(environment);
  }

  /** Null with no sign-in. One that is made while the gateway runs is picked up. */
  async current(): Promise<Grant | null> {
    const { id, vault } = this;
    if (!this.grant && vault.placeOf(id) !== null) this.keep(await vault.alone(id, () => vault.readById(id)));
    return this.grant && isDue(this.grant) ? this.replace(this.grant) : this.grant;
  }

  /** The sign-in that has been made since this one, if any. */
  async newerThan(used: Grant): Promise<Grant | null> {
    const { id, vault } = this;
    const kept = this.keep(await vault.alone(id, () => vault.readById(id)));
    return kept?.accessToken === used.accessToken ? null : kept;
  }

  async replace(stale: Grant): Promise<Grant | null> {
    return this.keep(await renew(this.vault, stale, this.network, RENEWAL_DEADLINE_MS));
  }

  private keep(grant: Grant | null): Grant | null {
    for (const secret of grant ? secretsOfGrant(grant) : []) this.secrets.add(secret);
    this.grant = grant;
    return grant;
  }
}
