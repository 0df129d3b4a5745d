import type { ReactNode } from 'react';
import { formatOtherSignIn } from '../../../shared/inventory/format.ts';
import { signOutOther } from '../../common/sign-in-actions.ts';
import { SignOutButton } from '../../common/sign-in-status.tsx';
import { useStore } from '../../state/store.ts';

/** Sign-ins with no card on this page, which could otherwise never be ended. */
export function OtherSignIns(): ReactNode {
  const others = useStore((state) => state.view?.otherSignIns);
  return others?.map((other) => (
    <section key={other.id} className="card setting row">
      <div className="titled">
        <h2>Signed in to {formatOtherSignIn(other)}</h2>
        <p>
          No server here uses this sign-in. One in another project or client may, and if it is slimmed, signing out
          takes its tools away.
        </p>
      </div>
      <SignOutButton name={formatOtherSignIn(other)} onSignOut={() => signOutOther(other)} />
    </section>
  ));
}
