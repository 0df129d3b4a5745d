import './offers.css';
import type { ReactNode } from 'react';
import type { Consent, Offer } from '../../shared/changes/draft.ts';
import { plainLine } from '../../shared/inventory/format.ts';
import { Button } from '../parts/controls.tsx';
import { useProse } from './short-paths.ts';

interface OffersProps {
  offers: readonly Offer[];
  onAgree(consents: Consent[]): void;
  children?: ReactNode;
}

/** What a person can agree to, so that a refused change passes. */
export function Offers({ offers, onAgree, children }: OffersProps): ReactNode {
  const prose = useProse();
  return (
    <div className="offers if-filled">
      {offers.map((offer) => (
        <div key={offer.label}>
          <Button onClick={() => onAgree(offer.consents)}>{plainLine(offer.label)}</Button>
          <small className="muted">{prose(offer.consequence)}</small>
        </div>
      ))}
      {children}
    </div>
  );
}
