import './consent.css';
import { type ReactNode, useState } from 'react';
import type { AskedServer } from '../../../shared/changes/draft.ts';
import { plainLine, plainText } from '../../../shared/inventory/format.ts';
import { Bullets } from '../../parts/bullets.tsx';
import { useInventory } from '../../state/drafted-context.tsx';
import { trustAndConnect } from '../../state/engine.ts';
import { closeDialog } from '../../state/store.ts';
import { ConfigFile } from '../config-file.tsx';
import { Modal } from '../modal.tsx';

export function UntrustedDetails({ server }: { server: AskedServer }): ReactNode {
  return (
    <>
      <pre className="code">{plainText(server.command)}</pre>
      <Bullets lines={server.untrusted?.details.map(plainText) ?? []} />
    </>
  );
}

export function TrustDialog({ names }: { names: string[] }): ReactNode {
  const inventory = useInventory();
  // Held as first shown, so that a file changing behind the dialog cannot get another command trusted.
  const [servers] = useState(() => inventory.servers.filter((server) => names.includes(server.name)));
  const [passedOver, setPassedOver] = useState<readonly string[]>([]);
  const chosen = servers.filter((server) => !passedOver.includes(server.name));
  const several = servers.length > 1;

  const pick = (name: string, trusted: boolean): void =>
    setPassedOver(trusted ? passedOver.filter((other) => other !== name) : [...passedOver, name]);

  return (
    <Modal
      wide
      title={several ? "Trust this project's servers?" : "Trust this project's server?"}
      description="The project's own files decide what runs here, with your rights. Connect only if you trust whoever wrote them. Tare asks again once they change."
      onClose={closeDialog}
      cancel="Not now"
      confirm={{ label: 'Trust and connect', disabled: chosen.length === 0, onClick: () => trustAndConnect(chosen) }}
    >
      {servers.map((server) => (
        <section key={server.name} className="untrusted">
          <h3>
            {several && (
              <input
                type="checkbox"
                aria-label={`Trust ${plainLine(server.name)}`}
                checked={chosen.includes(server)}
                onChange={(event) => pick(server.name, event.target.checked)}
              />
            )}
            {plainLine(server.name)}
            <small>
              from <ConfigFile file={server.source.file} />
            </small>
          </h3>
          <UntrustedDetails server={server} />
        </section>
      ))}
    </Modal>
  );
}
