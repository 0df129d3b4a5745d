import path from 'node:path';
import * as z from 'zod/mini';
import { ROWS } from '../../../shared/base/rows.ts';
import { NO_PREFERENCES, type OwnBudgets, type Preferences } from '../../../shared/budget/budget.ts';
import { budgetShape, preferencesShape } from '../../../shared/budget/preferences-shape.ts';
import { SESSIONS } from '../../../shared/inventory/inventory.ts';
import type { Site } from '../../clients/kit/client.ts';
import { projectAround } from '../../clients/kit/config/folders.ts';
import { Store } from '../../files/own/own-files.ts';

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
    z.object({
      clientVersion: text,
      session: z.optional(z.enum(SESSIONS)),
      model: text,
      counter: text,
      window: z.optional(z.number()),
    }),
  ),
  /** The rows that the user moved tools to, by tool id. */
  rows: z.record(z.string(), z.enum(ROWS)),
  /** By project folder. */
  preferences: z.optional(z.record(z.string(), z.partial(preferencesShape))),
  /** Holds in each project that has no budget in its preferences and is not exempt. */
  budgetForAll: z.optional(budgetShape),
  /** By project folder. */
  exempt: z.optional(z.record(z.string(), z.boolean())),
});

export type Settings = z.infer<typeof shape>;

export const preferencesIn = (settings: Settings, project: string): Preferences => ({
  ...NO_PREFERENCES,
  ...settings.preferences?.[project],
});

const exceptionAt = (settings: Settings, folder: string): OwnBudgets['here'] =>
  preferencesIn(settings, folder).budget ?? (settings.exempt?.[folder] ? 'exempt' : null);

/** A worktree or subfolder shares its repository's exception, unless one was saved for that very folder. */
export const exceptionFolder = (settings: Settings, site: Site): string =>
  exceptionAt(settings, site.project) ? site.project : projectAround(site);

export const ownBudgetsIn = (settings: Settings, site: Site): OwnBudgets => ({
  here: exceptionAt(settings, exceptionFolder(settings, site)),
  forAll: settings.budgetForAll ?? null,
});

export const NO_SETTINGS: Settings = { version: 1, recentProjects: [], connectAtLaunch: false, picks: {}, rows: {} };

export function settingsIn(dataDir: string): Store<Settings> {
  return new Store(path.join(dataDir, 'settings.json'), shape, NO_SETTINGS);
}
