// Grok's listing of skills may take half of the model's window, at four bytes a token.
import { CUT_TO_FIT, NO_ROOM } from '../../../../shared/inventory/items.ts';
import type { DeclaredItem } from '../../kit/item-source.ts';
import type { Skill } from './skill-files.ts';
import { LEAST_BYTES, MOST_BYTES } from './wording.ts';

const BYTES_FOR_A_TOKEN = 2;
/** For the heading and the workflows. */
const RESERVED = 600;

type Cut = Pick<DeclaredItem, 'sent' | 'reduced'>;

/** Past that, descriptions get equal shares of what is left, or else only the names stay. */
export function cutsIn(listed: Skill[], window: number | null): Map<Skill, Cut> {
  const budget = (window ?? Number.POSITIVE_INFINITY) * BYTES_FOR_A_TOKEN - RESERVED;
  const bytesOf = (textOf: (skill: Skill) => unknown): number =>
    listed.reduce((sum, skill) => sum + Buffer.byteLength(String(textOf(skill))), 0);
  if (bytesOf(({ item }) => item.text) <= budget) return new Map();
  const left = budget - bytesOf((skill) => skill.cutTo(LEAST_BYTES));
  const share = Math.min(LEAST_BYTES + Math.floor(left / listed.length), MOST_BYTES);
  const cutOf = (skill: Skill): Cut =>
    left < 0
      ? { sent: `- ${skill.bareName}\n`, reduced: NO_ROOM }
      : { sent: skill.cutTo(share), reduced: skill.cutTo(share) === skill.item.text ? undefined : CUT_TO_FIT };
  return new Map(listed.map((skill) => [skill, cutOf(skill)]));
}
