import { useTransition } from 'react';
import { WITHOUT_SIGN_IN } from '../../shared/slim.ts';
import './sign-in.css';
import type { ReactNode } from 'react';
import { plainLine, plainText } from '../../shared/inventory/format.ts';
import type { Server, SignIn } from '../../shared/inventory/inventory.ts';
import { Callout } from '../parts/callout.tsx';
import { Button } from '../parts/controls.tsx';
import { Scrolling } from '../parts/scrolling.tsx';
import { useShortPath } from './short-paths.ts';
import { keepInFile, signOut } from './sign-in-actions.ts';

/** What the user has to do in the browser, or why the last sign-in came to nothing. */
export function SignInProgress({ signIn: { waiting, problem } }: { signIn: SignIn }): ReactNode {
  if (problem) return <p className="warning">{plainText(problem)}</p>;
  if (!waiting?.address) return null;
  return (
    <details className="sign-in-address" open={waiting.browserFailed}>
      <summary className={waiting.browserFailed ? 'warning' : 'muted'}>
        {waiting.browserFailed
          ? 'No browser could be started. Open this address yourself.'
          : 'Finish in your browser. If none opened, use this address.'}
      </summary>
      <Scrolling as="pre" className="code">
        {plainText(waiting.address)}
      </Scrolling>
    </details>
  );
}

/** The server is asked to revoke the tokens, which can take a while. */
export function SignOutButton({
  look,
  name,
  onSignOut,
}: {
  look?: 'link';
  name: string;
  onSignOut(): Promise<void>;
}): ReactNode {
  const [waiting, start] = useTransition();
  return (
    <Button
      look={look}
      aria-label={`Sign out of ${name}`}
      aria-disabled={waiting}
      onClick={() => waiting || start(onSignOut)}
    >
      {waiting ? 'Signing out…' : 'Sign out'}
    </Button>
  );
}

/** A row of a server's facts. */
export function SignInFact({ server }: { server: Server }): ReactNode {
  const shortPath = useShortPath();
  if (!server.signIn?.keptIn) return null;
  const { keptIn, file } = server.signIn;
  const places = {
    keyring: "Kept in the system's keyring",
    memory: 'Kept until Tare quits',
    file: (
      <>
        Kept in <code>{shortPath(file)}</code>
      </>
    ),
  };
  return (
    <>
      <dt>Sign-in</dt>
      <dd>
        {places[keptIn]} <span className="muted">·</span>{' '}
        <SignOutButton look="link" name={plainLine(server.name)} onSignOut={() => signOut(server)} />
        {server.slim && <p className="muted">The gateway uses this sign-in. {WITHOUT_SIGN_IN}</p>}
      </dd>
    </>
  );
}

export function TokenFileOffer({ server }: { server: Server }): ReactNode {
  if (server.signIn?.keptIn !== 'memory') return null;
  return (
    <Callout tone="warning" action={{ label: 'Keep in a private file', onClick: () => keepInFile(server) }}>
      Tare found no keyring that it can use, so this sign-in is only in memory. A private file would last, but is not
      encrypted: any program that you run could read it.
    </Callout>
  );
}
