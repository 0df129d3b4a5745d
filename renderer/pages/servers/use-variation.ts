import { useEffect, useRef, useState } from 'react';
import type { VariedRun } from '../../../shared/ipc.ts';
import { cancelJob, failureText } from '../../state/engine.ts';

/** As many as the engine takes. */
const MOST_VALUES = 20;

export interface Measured {
  variable: string;
  /** As typed, in the order of `runs`, whose own are masked. */
  values: string[];
  runs: VariedRun[];
}

interface Variation {
  measuring: boolean;
  measured: Measured | null;
  problem: string | null;
  measure(variable: string, list: string): Promise<void>;
  cancel(): void;
}

function complaintAbout(variable: string, values: readonly string[]): string | null {
  if (!/^[A-Za-z_]\w*$/.test(variable)) return 'Name the variable with letters, digits and underscores.';
  if (values.length === 0) return 'Give the values to try, with commas between them.';
  return values.length > MOST_VALUES ? `Give at most ${MOST_VALUES} values.` : null;
}

/** Measures a server under several values of one variable. Leaving cancels it. */
export function useVariation(server: string): Variation {
  const [state, setState] = useState<Omit<Variation, 'measure' | 'cancel'>>({
    measuring: false,
    measured: null,
    problem: null,
  });
  const running = useRef(false);
  useEffect(
    () => () => {
      if (running.current) void cancelJob('varyServer');
    },
    [],
  );

  async function measure(variable: string, list: string): Promise<void> {
    const values = [...new Set(list.split(',').map((value) => value.trim()))].filter(Boolean);
    const complaint = complaintAbout(variable, values);
    if (complaint) return setState({ ...state, problem: complaint });
    running.current = true;
    setState({ measuring: true, measured: null, problem: null });
    const runs = await window.tare.varyServer({ server, variable, values }).catch(failureText);
    running.current = false;
    if (typeof runs === 'string') setState({ measuring: false, measured: null, problem: runs });
    else setState({ measuring: false, measured: { variable, values, runs }, problem: null });
  }

  return { ...state, measure, cancel: () => void cancelJob('varyServer') };
}
