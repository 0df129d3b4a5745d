import { MASK } from '../../../shared/base/secrets.ts';
import { formatList } from '../../../shared/inventory/format.ts';
import { secretsNear } from '../../files/diff.ts';
import { type PlannedFile, splicesOf } from '../../files/planned-file.ts';

export interface Known {
  /** Values that are secret elsewhere, though nothing beside them in this file would show it. */
  secrets: readonly string[];
  /** Of servers and tools, which a rule has to spell however they look. */
  names: readonly string[];
}

/** A password may also be a plain word, which any file can hold by chance. */
const isDistinct = (secret: string): boolean => secret.length >= (/\d/.test(secret) ? 8 : 16);

/** Why a file that reaches the team may not be written, if it gains a secret. */
export function exposureIn(file: PlannedFile, known: Known): string | undefined {
  const { path, reachesTeam, before, text } = file;
  if (!reachesTeam || text === null) return undefined;
  const old = before.text ?? '';
  const gained = [
    ...splicesOf(file).flatMap((splice) => secretsNear(old, splice)[1]),
    ...known.secrets.filter((value) => isDistinct(value) && text.includes(value)).map((value) => ({ name: '', value })),
  ].filter(({ value }) => text.split(value).length > old.split(value).length);
  const exposed = gained.filter(({ name, value }) => name !== '' || !known.names.some((own) => own.includes(value)));
  if (exposed.length === 0) return undefined;
  const names = [...new Set(exposed.map(({ name }) => name))].filter(Boolean);
  const what = names.length > 0 ? `What stands under ${formatList(names)}` : `The value shown as ${MASK}`;
  return `${what} looks secret, and ${path} reaches your team.`;
}
