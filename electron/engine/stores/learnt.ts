import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import type { Counter } from '../../base/counters/counter.ts';
import type { PricedTool, Pricing } from '../../clients/kit/client.ts';
import { digest, readCache, writeOwnFile } from '../../files/own/own-files.ts';

const sizeShape = z.lazy(() => z.object({ tokens: z.number(), chars: z.number() }));
const lessonShape = z.lazy(() =>
  z.object({
    name: z.string(),
    /** What was sent for it. */
    form: z.enum(['whole', 'line', 'absent']),
    size: sizeShape,
    /** What Tare had for it, with the items that it listed then. Only the difference holds for another project. */
    against: z.optional(sizeShape),
    /** Its form is not the one that was measured. */
    moved: z.boolean(),
    /** Which of `Tool.variants` this is the size of. Null: the plain one. */
    variant: z.nullable(z.number()),
  }),
);
const fileShape = z.lazy(() => z.object({ version: z.literal(1), lessons: z.array(lessonShape) }));

/** How one built-in differs from Tare's own measurement. Only its name and counts are kept. */
export type Lesson = z.infer<typeof lessonShape>;

/** A model can change a release's built-ins. */
export interface Release {
  client: string;
  version: string;
  model: string | null;
  circumstances?: Pricing['circumstances'];
}

const fileOf = (dataDir: string, { client, version, model, circumstances = [] }: Release): string =>
  path.join(dataDir, 'learnt', `${client}-${digest(JSON.stringify([version, model, ...circumstances]))}.json`);

/** Undefined until Verify has run on this release. A damaged file, or one in a newer format, has none. */
export function lessonsOn(dataDir: string, release: Release): Lesson[] | undefined {
  const stored = readCache(fileOf(dataDir, release));
  return stored === undefined ? undefined : fileShape.safeParse(stored).data?.lessons;
}

/** Adds to what earlier runs learnt, in which other built-ins may have been on. */
export function learn(dataDir: string, release: Release, lessons: Lesson[]): void {
  const replaces = (old: Lesson, { name, variant, form, moved }: Lesson): boolean =>
    old.name === name && (moved || (old.variant === variant && old.form === form));
  const earlier = lessonsOn(dataDir, release) ?? [];
  const kept = earlier.filter((old) => !lessons.some((lesson) => replaces(old, lesson)));
  const fresh = lessons.map((lesson) => ({
    ...lesson,
    moved: lesson.moved || earlier.some((old) => old.moved && replaces(old, lesson)),
  }));
  writeOwnFile(fileOf(dataDir, release), { version: 1, release, lessons: [...kept, ...fresh] });
}

function taught(tool: PricedTool, { form, size, against, moved, variant }: Lesson, counter: Counter): PricedTool {
  const tokens = counter.scale(size);
  const moving = (own: number | null): number =>
    against && own !== null ? own + tokens - counter.scale(against) : tokens;
  if (form === 'absent') return { ...tool, dropped: 'Verify found that this version does not send it' };
  // Of a new built-in that was deferred, only the line is known, and it is the least that loading it can cost.
  if (form === 'line') return { ...tool, tokens: tool.tokens ?? tokens, deferred: { ...tool.deferred, tokens } };
  const whole = moved ? { ...tool, deferred: undefined, line: null } : tool;
  if (variant === null) return { ...whole, tokens: moving(tool.tokens) };
  return {
    ...whole,
    variants: tool.variants?.map((other, index) =>
      index === variant ? { ...other, tokens: moving(other.tokens) } : other,
    ),
  };
}

/** The pricing with the built-ins that Verify saw in this release. */
export function withLessons(pricing: Pricing, dataDir: string, release: Release, counter: Counter): Pricing {
  const isOwn = fs.existsSync(fileOf(dataDir, release));
  const source = isOwn ? release : { ...release, circumstances: [] };
  const stored = lessonsOn(dataDir, source);
  if (!stored) {
    const file = fileOf(dataDir, source);
    const message = 'Tare cannot read what Verify learnt of the built-ins. Run Verify again, or delete the file.';
    return fs.existsSync(file) ? { ...pricing, problems: [{ kind: 'damaged', file, message }] } : pricing;
  }
  const known = new Set(pricing.tools.flatMap(({ server, name }) => (server === null ? name : [])));
  // A new built-in of the plainest session is in this one too, though the known ones may be worded otherwise.
  const lessons = isOwn ? stored : stored.filter(({ name }) => !known.has(name));
  const added = [...new Set(lessons.filter(({ form }) => form !== 'absent').map(({ name }) => name))]
    .filter((name) => !known.has(name))
    .map(
      (name): PricedTool => ({
        server: null,
        name,
        description: 'Found by Verify',
        placement: { hints: {} },
        essential: true,
        tokens: null,
        json: null,
        line: null,
      }),
    );
  const tools = [...pricing.tools, ...added].map((tool) =>
    lessons
      .filter(({ name }) => tool.server === null && name === tool.name)
      .reduce((result, lesson) => taught(result, lesson, counter), tool),
  );
  return { ...pricing, tools, measuredOn: isOwn ? release.version : pricing.measuredOn };
}
