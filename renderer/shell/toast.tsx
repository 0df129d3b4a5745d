import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { plainText } from '../../shared/inventory/format.ts';
import { Button } from '../parts/controls.tsx';
import { showNotice, useStore } from '../state/store.ts';

const READING_TIME_MS = 9000;

/** Good news leaves by itself. An error stays until it is dismissed. */
export function Toast(): ReactNode {
  const notice = useStore((state) => state.notice);
  useEffect(() => {
    if (notice?.tone !== 'done') return;
    const timer = window.setTimeout(() => showNotice(null), READING_TIME_MS);
    return () => window.clearTimeout(timer);
  }, [notice]);

  return (
    <div className="toast-place" aria-live="polite">
      {notice && (
        <div className="toast row" role={notice.tone === 'error' ? 'alert' : 'status'}>
          {notice.tone === 'error' ? <CircleAlert className="danger" /> : <CircleCheck className="accent" />}
          <p>{plainText(notice.text)}</p>
          <Button look="icon" aria-label="Dismiss" onClick={() => showNotice(null)}>
            <X />
          </Button>
        </div>
      )}
    </div>
  );
}
