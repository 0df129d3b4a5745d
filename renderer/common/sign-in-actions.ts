import { formatOtherSignIn, formatSignOut, plainLine } from '../../shared/inventory/format.ts';
import type { OtherSignIn, Server } from '../../shared/inventory/inventory.ts';
import { attempt } from '../state/engine.ts';
import { showNotice } from '../state/store.ts';

export const signIn = ({ name }: Server): Promise<void> =>
  attempt(async () => {
    const { inventory } = await window.tare.signIn({ name });
    const server = inventory?.servers.find((one) => one.name === name);
    if (server?.state !== 'connected' || server.signIn?.keptIn !== 'memory') return;
    const text = `Signed in to ${plainLine(name)} until Tare quits, as it found no keyring. To keep it longer, see Tools › Servers.`;
    showNotice({ tone: 'done', text });
  });

export const signOut = ({ name }: Server): Promise<void> =>
  attempt(async () => showNotice({ tone: 'done', text: formatSignOut(name, await window.tare.signOut({ name })) }));

export const signOutOther = (other: OtherSignIn): Promise<void> =>
  attempt(async () => {
    const outcome = await window.tare.signOutOther({ id: other.id });
    showNotice({ tone: 'done', text: formatSignOut(formatOtherSignIn(other), outcome) });
  });

export const keepInFile = ({ name }: Server): Promise<void> => attempt(() => window.tare.keepTokensInFile({ name }));
