import type { ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { plainLine } from '../../../shared/inventory/format.ts';
import { Callout } from '../../parts/callout.tsx';
import { useInventory } from '../../state/drafted-context.tsx';
import { showPage } from '../../state/store.ts';

export const VERIFY_CARD = 'verify';

/** It leads to the card and starts nothing, since the card says what a run does. */
function showVerify(): void {
  flushSync(() => showPage('clients'));
  document.getElementById(VERIFY_CARD)?.focus();
}

export function NewRelease(): ReactNode {
  const { title, version, unmeasured } = useInventory().client;
  if (!unmeasured) return null;
  return (
    <Callout tone="warning" action={{ label: 'Verify…', onClick: showVerify }}>
      Release {plainLine(version)} of {title} is newer than any that Tare has measured, so its figures may be off.
    </Callout>
  );
}
