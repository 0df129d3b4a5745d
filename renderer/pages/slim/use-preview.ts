import { useEffect, useRef, useState } from 'react';
import type { SlimEdits } from '../../../shared/changes/slim.ts';
import type { SlimPreview } from '../../../shared/slim.ts';
import { useInventory } from '../../state/drafted-context.tsx';
import { failureText } from '../../state/engine.ts';
import { useStore } from '../../state/store.ts';

/** Each answer has the engine count every tool in every mode, so a run of keys makes one request. */
const DELAY_MS = 200;

interface Answer {
  /** The last good one, so that the list stays while an edit is at fault. */
  preview: SlimPreview | null;
  error: string | null;
  edits: SlimEdits | null;
}

export function usePreview(server: string, edits: SlimEdits): Omit<Answer, 'edits'> & { stale: boolean } {
  const inventory = useInventory();
  const draft = useStore((state) => state.draft);
  const [answer, setAnswer] = useState<Answer>({ preview: null, error: null, edits: null });
  const asked = useRef(false);
  // Also for a new inventory, which may bring other tools, rules or counts.
  useEffect(() => {
    let wanted = true;
    const ask = async (): Promise<void> => {
      asked.current = true;
      const { groups, descriptions, unwrapped, maxResult } = edits;
      const next = await window.tare.previewSlim({ draft, server, groups, descriptions, unwrapped, maxResult }).then(
        (preview) => ({ preview, error: null }),
        (error) => ({ error: failureText(error) }),
      );
      if (wanted) setAnswer((last) => ({ ...last, ...next, edits }));
    };
    const timer = window.setTimeout(ask, asked.current ? DELAY_MS : 0);
    return () => {
      wanted = false;
      window.clearTimeout(timer);
    };
  }, [inventory, draft, server, edits]);
  return { preview: answer.preview, error: answer.error, stale: answer.edits !== edits };
}
