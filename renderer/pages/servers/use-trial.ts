import { useEffect, useRef, useState } from 'react';
import type { AskedServer, Draft, Review } from '../../../shared/changes/draft.ts';
import type { SavedEntry } from '../../state/changes.ts';
import { cancelJob, failureText } from '../../state/engine.ts';
import { useStore } from '../../state/store.ts';

const TYPING_PAUSE_MS = 250;

/** One entry tried out by itself, with nothing written. */
export interface Trial {
  /** The last answer. It stays up while the next is on its way, so that the form does not jump. */
  review: Review | null;
  /** Why the entry cannot be saved. */
  obstacles: string[];
  /** The answer is to the form as it stands. */
  current: boolean;
  connecting: boolean;
  /** The server as it was when trust was asked for, so that nothing else can get trusted in its place. */
  asking: AskedServer | null;
  /** Null where the entry is refused. */
  check(): Promise<Review | null>;
  connect(): Promise<void>;
}

type Answer = { entry: SavedEntry; review: Review | null; obstacles: string[] };

const draftOf = (entry: SavedEntry): Draft => ({
  changes: [entry],
  scope: useStore.getState().draft.scope,
  consents: [],
});

async function answerTo(entry: SavedEntry, ask: (draft: Draft) => Promise<Review>): Promise<Answer> {
  try {
    const review = await ask(draftOf(entry));
    // Trust is asked for by Connect, and else in the review.
    const obstacles = review.refusals.filter(({ asks }) => !asks).map(({ message }) => message);
    return { entry, review: obstacles.length > 0 ? null : review, obstacles };
  } catch (error) {
    return { entry, review: null, obstacles: [failureText(error)] };
  }
}

const review = (draft: Draft): Promise<Review> => window.tare.review({ draft });

export function useTrial(entry: SavedEntry | null): Trial {
  const view = useStore((state) => state.view);
  const [answer, setAnswer] = useState<Answer | null>(null);
  const [asked, setAsked] = useState<{ entry: SavedEntry; server: AskedServer } | null>(null);
  const [connecting, setConnecting] = useState(false);
  const live = useRef({ open: true, connecting: false });
  const asking = asked?.entry === entry ? (asked?.server ?? null) : null;

  // The engine sends a view at each step of a connection, which is how progress gets here.
  useEffect(() => {
    if (!entry || !view) return;
    let wanted = true;
    const timer = window.setTimeout(async () => {
      const next = await answerTo(entry, review);
      if (wanted) setAnswer(next);
    }, TYPING_PAUSE_MS);
    return () => {
      wanted = false;
      window.clearTimeout(timer);
    };
  }, [entry, view]);

  useEffect(() => {
    const state = live.current;
    state.open = true;
    return () => {
      state.open = false;
      if (state.connecting) void cancelJob('connectDraft');
    };
  }, []);

  const check = async (): Promise<Review | null> => {
    const next = entry && (await answerTo(entry, review));
    setAnswer(next);
    return live.current.open ? (next?.review ?? null) : null;
  };

  const connect = async (): Promise<void> => {
    const checked = await check();
    const server = checked?.refusals[0]?.asks ?? checked?.entries[0]?.server;
    if (!entry || !server) return;
    const { untrusted } = server;
    if (untrusted && untrusted.fingerprint !== asking?.untrusted?.fingerprint) return setAsked({ entry, server });
    setAsked(null);
    setConnecting(true);
    live.current.connecting = true;
    const connected = await answerTo(entry, async (draft) => {
      if (untrusted) await window.tare.trust({ fingerprints: [untrusted.fingerprint] });
      return live.current.open ? window.tare.connectDraft({ draft }) : review(draft);
    });
    live.current.connecting = false;
    setAnswer(connected);
    setConnecting(false);
  };

  const shown = entry && answer;
  const current = shown?.entry === entry;
  return {
    review: shown?.review ?? null,
    obstacles: shown?.obstacles ?? [],
    current,
    connecting,
    asking,
    check,
    connect,
  };
}
