import * as z from 'zod/mini';
import { type ChangeKind, common } from './kind.ts';

export const carryShape = z.extend(common, {
  kind: z.literal('carry'),
  /** The folder of a project in which the person has the entry. */
  from: z.string(),
  /** The entry is leaving the user scope, so the rules that kept the server off everywhere go too. */
  liftsRules: z.optional(z.boolean()),
});

/** Writes a person's own entry, as it stands, for one more project. */
export type CarryChange = z.infer<typeof carryShape>;

export const carry: ChangeKind<CarryChange> = {
  id: ({ name }) => `carry:${name}`,
  label: ({ name }) => ({ subject: `the server ${name}`, wish: 'keep % here', done: 'kept %' }),
  setting: () => null,
  subjects: ({ name }) => ({ server: name }),
  isSatisfied: () => false,
  namesItsFile: true,
};
