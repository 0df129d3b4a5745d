import type { View } from '../../../shared/ipc.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import type { OpenTeamBudget } from './budget-view.ts';
import type { Jobs } from './jobs.ts';

/** What the window's session lends to each group of operations. They load what writes late, after the first view. */
export interface SessionParts {
  engine(): Engine;
  current(): Promise<PricedReading>;
  /** The team's budget, where it is for the open client. */
  teamBudget(): OpenTeamBudget | null;
  refresh(): Promise<View>;
  jobs: Jobs;
}
