import type { SignIn } from '../../../shared/inventory/inventory.ts';
import type { Environment } from '../../base/environment.ts';
import { messageOf } from '../../base/errors.ts';
import { maskOfValues } from '../../base/secrets.ts';
import type { ConnectOptions } from '../connect.ts';
import type { Network } from '../network/network.ts';
import { inheritedBy, networkOf, type Reach } from '../network/reach.ts';
import type { ConnectResult, Launch, RemoteLaunch } from '../protocol/listing.ts';
import { idOf, takesSignIn } from './grant.ts';
import { blamingCredentials } from './own-credentials.ts';
import { type Label, Vault } from './vault.ts';

const DEFAULT_DEADLINE_MS = 300_000;

export interface SignInOptions {
  /** For the whole of it, most of which is the user's time in the browser. */
  deadlineMs?: number;
  /** With no keyring, keep the tokens in a private file. */
  tokenFile?: boolean;
  /** Asked for besides the usual scopes, with spaces between them. */
  scope?: string;
  /** Called when the address is known, and again if no browser opens. */
  onWaiting?(waiting: NonNullable<SignIn['waiting']>): void;
}

/** The entry that a sign-in is made for. */
interface Errand {
  reach: Reach;
  root: string;
  label: Label;
}

interface Flow {
  abort: AbortController;
  waiting: NonNullable<SignIn['waiting']>;
}

/** Every remote server's sign-in, by its URL. The SDK and the keyring are loaded only once one is needed. */
export class SignIns {
  private readonly vault: Vault;
  private readonly flows = new Map<string, Flow>();
  private readonly problems = new Map<string, string>();

  constructor(
    private readonly environment: Environment,
    private readonly onChange: () => void,
  ) {
    this.vault = new Vault(environment);
  }

  /** Nothing in it is masked. */
  stateOf(launch: Launch): SignIn | null {
    if (!takesSignIn(launch)) return null;
    const { url } = launch;
    return {
      keptIn: this.vault.placeOf(idOf(url)),
      file: this.vault.fileOf(idOf(url)),
      waiting: this.flows.get(url)?.waiting ?? null,
      problem: this.problems.get(url) ?? null,
    };
  }

  /** Lists any server, with its token if it has one. */
  async list(launch: Launch, options: ConnectOptions): Promise<ConnectResult> {
    if (takesSignIn(launch)) this.problems.delete(launch.url);
    if (!takesSignIn(launch) || this.vault.placeOf(idOf(launch.url)) === null) {
      const result = await (await import('../connect.ts')).listServer(launch, options);
      if (launch.transport === 'stdio') return result;
      return blamingCredentials(launch, result, (problem) => this.problems.set(launch.url, problem));
    }
    const { listSignedIn } = await import('./signed-listing.ts');
    return listSignedIn(launch, options, this.vault, (problem) => this.problems.set(launch.url, problem));
  }

  /** False if it was cancelled or failed, and then `stateOf` says why. It takes the place of one under way. */
  async signIn(launch: RemoteLaunch, { reach, root, label }: Errand, options: SignInOptions): Promise<boolean> {
    const { url } = launch;
    const { deadlineMs = DEFAULT_DEADLINE_MS } = options;
    const flow: Flow = { abort: new AbortController(), waiting: { address: null, browserFailed: false } };
    const expired = new Error(`The sign-in was not finished within ${deadlineMs / 1000} s. Sign in again.`);
    const deadline = setTimeout(() => flow.abort.abort(expired), deadlineMs);
    this.cancel([launch]);
    this.flows.set(url, flow);
    this.problems.delete(url);
    this.onChange();
    const { signal } = flow.abort;
    let printed: string[] = [];
    try {
      const { authorize } = await import('./authorize.ts');
      const { withHelpersHeaders } = await import('../channels/headers-helper.ts');
      const helped = await withHelpersHeaders(launch, { ...this.environment, variables: inheritedBy(reach) }, signal);
      printed = Object.values(helped.printed);
      const network = networkOf(reach, this.environment, root);
      const grant = await authorize(
        helped.launch,
        network,
        signal,
        (address) => void this.show(address, flow, options),
        options.scope,
      );
      await this.vault.alone(idOf(url), () => this.vault.write(grant, options.tokenFile, label));
      return true;
    } catch (error) {
      const cancelled = signal.aborted && signal.reason !== expired;
      if (!cancelled) this.problems.set(url, maskOfValues(printed)(messageOf(signal.aborted ? expired : error)));
      return false;
    } finally {
      clearTimeout(deadline);
      flow.abort.abort();
      if (this.flows.get(url) === flow) this.flows.delete(url);
      this.onChange();
    }
  }

  /** With no launches, every sign-in under way. */
  cancel(launches?: readonly Launch[]): void {
    for (const [url, { abort }] of this.flows) {
      if (launches?.some((launch) => 'url' in launch && launch.url === url) ?? true) abort.abort();
    }
  }

  /** The user agrees to a private file for tokens that are in memory. */
  keepInFile({ url }: RemoteLaunch): Promise<void> {
    return this.vault.alone(idOf(url), async () => {
      const grant = await this.vault.read(url);
      if (grant) await this.vault.write(grant, true);
    });
  }

  all(): { id: string; label: Label | undefined }[] {
    return this.vault.ids().map((id) => ({ id, label: this.vault.labelOf(id) }));
  }

  /** Null if there was no sign-in. The tokens are removed whether or not they could be revoked. */
  async signOut(id: string, network: Network): Promise<{ revoked: boolean } | null> {
    for (const url of this.problems.keys()) if (idOf(url) === id) this.problems.delete(url);
    const { revoke } = await import('./tokens.ts');
    return this.vault.alone(id, async () => {
      const grant = await this.vault.readById(id);
      const revoked = grant !== null && (await revoke(grant, network));
      await this.vault.remove(id);
      return grant && { revoked };
    });
  }

  private async show(address: URL, flow: Flow, { onWaiting }: SignInOptions): Promise<void> {
    const report = (browserFailed: boolean): void => {
      if (flow.abort.signal.aborted) return;
      flow.waiting = { address: address.href, browserFailed };
      onWaiting?.(flow.waiting);
      this.onChange();
    };
    report(false);
    const { openBrowser } = await import('./browser.ts');
    if (!(await openBrowser(address, this.environment).catch(() => false))) report(true);
  }
}
