import * as z from 'zod/mini';
import type { Server } from '../inventory/inventory.ts';
import { CAP_RANGE, capField } from '../inventory/result-cap.ts';
import {
  isSlimmed,
  NO_SLIM,
  SLIM_MODES,
  type SlimMode,
  type SlimSettings,
  slimWords,
} from '../inventory/slim-settings.ts';
import { type ChangeKind, common, pairs, serverIn } from './kind.ts';

const { least, most } = CAP_RANGE;

export const slimEditShape = z.strictObject({
  groups: pairs,
  descriptions: pairs,
  unwrapped: z.array(z.string()),
  maxResult: z.optional(z.int().check(z.gte(least), z.lte(most))),
});

export const slimShape = z.extend(common, {
  kind: z.literal('slim'),
  settings: z.extend(slimEditShape, { mode: z.enum(SLIM_MODES) }),
});

/** Puts the server `name` behind Tare's gateway, or with mode `off` takes it out. The entry stays in its file. */
export type SlimChange = z.infer<typeof slimShape>;

export type SlimEdits = Omit<SlimSettings, 'mode'>;

/** With Slim off the tools are the server's own, so only a cap stays. */
export const settingsOf = (
  mode: SlimMode,
  { groups, descriptions, unwrapped, maxResult }: SlimEdits,
): SlimSettings => ({
  ...(mode === 'off' ? NO_SLIM : { mode, groups, descriptions, unwrapped }),
  ...capField(maxResult),
});

export const savedSlim = ({ slim }: Server): SlimSettings => (slim ? settingsOf(slim.mode, slim) : NO_SLIM);

const fingerprint = ({ mode, groups, descriptions, unwrapped, maxResult }: SlimSettings): string =>
  JSON.stringify([mode, maxResult, ...[groups, descriptions, unwrapped].map((list) => list.toSorted())]);

export const sameSlim = (a: SlimSettings, b: SlimSettings): boolean => fingerprint(a) === fingerprint(b);

export const slim: ChangeKind<SlimChange> = {
  id: ({ name }) => `slim:${name}`,
  label: ({ name: subject, settings }) =>
    isSlimmed(settings)
      ? { subject, wish: 'slim %', done: `slimmed % (${slimWords(settings)})` }
      : { subject, wish: 'switch Slim off for %', done: 'switched Slim off for %' },
  setting: ({ name, settings }) => ({ prefix: 'Slim for ', subject: name, value: slimWords(settings) }),
  subjects: ({ name }) => ({ server: name }),
  isSatisfied({ name, settings }, inventory): boolean | undefined {
    const saved = serverIn(inventory, name);
    return saved && sameSlim(savedSlim(saved), settings);
  },
  namesItsFile: true,
};
