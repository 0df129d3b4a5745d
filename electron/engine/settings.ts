import path from 'node:path';
import * as z from 'zod/mini';
import { ROWS } from '../../shared/rows.ts';
import { Store } from '../files/own-files.ts';

const text = z.optional(z.string());

const shape = z.looseObject({
  version: z.literal(1),
  lastClient: text,
  /** Newest first. */
  recentProjects: z.array(z.string()),
  connectAtLaunch: z.boolean(),
  /** What was picked in the window, by client. */
  picks: z.record(
    z.string(),
    z.object({ clientVersion: text, model: text, counter: text, window: z.optional(z.number()) }),
  ),
  /** The rows that the user moved tools to, by tool id. */
  rows: z.record(z.string(), z.enum(ROWS)),
});

export type Settings = z.infer<typeof shape>;

export function settingsIn(dataDir: string): Store<Settings> {
  const empty: Settings = { version: 1, recentProjects: [], connectAtLaunch: false, picks: {}, rows: {} };
  return new Store(path.join(dataDir, 'settings.json'), shape, empty);
}
