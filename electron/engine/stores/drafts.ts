// The window's drafts, by client and project, so that a quit loses none.
import path from 'node:path';
import * as z from 'zod/mini';
import { MASK, namedArguments, secretsUnder } from '../../../shared/base/secrets.ts';
import { type Change, changeShape } from '../../../shared/changes/change.ts';
import type { DraftPlace, KeptDraft } from '../../../shared/changes/draft.ts';
import { SCOPES } from '../../../shared/inventory/inventory.ts';
import { isObject, isString } from '../../base/json.ts';
import { keyOf } from '../../files/edits/edits.ts';
import { Store } from '../../files/own/own-files.ts';

const MAX_DRAFTS = 50;
/** Stands where a secret was typed. Unlike a plain mask, it can never be taken for the one that the file has. */
const TYPE_AGAIN = `${MASK}(type it again)`;

const shape = z.lazy(() =>
  z.object({
    version: z.literal(1),
    /** Oldest first. A change that this Tare cannot read is passed over. */
    drafts: z.array(
      z.object({
        client: z.string(),
        project: z.string(),
        changes: z.array(z.unknown()),
        scope: z.nullable(z.enum(SCOPES)),
      }),
    ),
  }),
);
type Drafts = z.infer<typeof shape>;

const isPair = (item: unknown): item is [string, unknown] =>
  Array.isArray(item) && item.length === 2 && isString(item[0]);

function withoutSecrets(name: string, value: unknown): unknown {
  if (isString(value)) {
    const secrets = secretsUnder(name, value).filter((secret) => secret !== '' && !secret.includes(MASK));
    return secrets.reduce((text, secret) => text.replaceAll(secret, TYPE_AGAIN), value);
  }
  if (Array.isArray(value)) {
    if (value.every(isString)) return namedArguments(value).map(([flag, word]) => withoutSecrets(flag, word));
    return value.map((item) => (isPair(item) ? [item[0], withoutSecrets(...item)] : withoutSecrets(name, item)));
  }
  if (!isObject(value)) return value;
  const keyed = Object.entries(value).map(([key, item]) => {
    // A seal vouches for a secret in the file, and only to the engine that made it.
    if (key === 'seal' && item !== undefined) return [key, TYPE_AGAIN];
    const own = key === 'to' && isString(value.field) ? value.field.replace(/^\w+\W+/, '') : key;
    return [key, key === 'name' || key === 'project' || key === 'field' ? item : withoutSecrets(own, item)];
  });
  return Object.fromEntries(keyed);
}

/** A draft may be discarded and forgotten, so a secret that was typed into it never reaches the disk. */
const storable = (change: Change): unknown => (change.kind === 'entry' ? withoutSecrets('', change) : change);

export const lacksSecret = (change: unknown): boolean => keyOf(change).includes(TYPE_AGAIN);

const isAt =
  ({ client, project }: DraftPlace) =>
  (other: DraftPlace): boolean =>
    other.client === client && other.project === project;

export class DraftStore {
  private readonly store: Store<Drafts>;

  constructor(dataDir: string) {
    this.store = new Store(path.join(dataDir, 'drafts.json'), shape, { version: 1, drafts: [] });
  }

  read(place: DraftPlace): KeptDraft {
    const { changes = [], scope = null } = this.store.read().drafts.find(isAt(place)) ?? {};
    return { changes: changes.flatMap((change) => changeShape.safeParse(change).data ?? []), scope };
  }

  /** Gives the number of changes that could not be kept whole. */
  async keep(place: DraftPlace, { changes, scope }: KeptDraft): Promise<number> {
    const stored = changes.map(storable);
    await this.replace(place, () => ({ changes: stored, scope }));
    return changes.filter((change, index) => !lacksSecret(change) && lacksSecret(stored[index])).length;
  }

  /** For changes that have been applied, whatever the window has turned to meanwhile. */
  async forget(place: DraftPlace, applied: readonly Change[]): Promise<void> {
    const keys = new Set(applied.map(storable).map(keyOf));
    if (this.store.readIfSound()?.drafts.some(isAt(place)))
      await this.replace(place, ({ changes, scope }) => ({
        changes: changes.filter((change) => !keys.has(keyOf(change))),
        scope,
      }));
  }

  private replace(
    { client, project }: DraftPlace,
    change: (earlier: Omit<Drafts['drafts'][number], keyof DraftPlace>) => typeof earlier,
  ): Promise<void> {
    const isHere = isAt({ client, project });
    return this.store.update(({ version, drafts }) => {
      const next = { client, project, ...change(drafts.find(isHere) ?? { changes: [], scope: null }) };
      const others = drafts.filter((draft) => !isHere(draft));
      return { version, drafts: (next.changes.length > 0 ? [...others, next] : others).slice(-MAX_DRAFTS) };
    });
  }
}
