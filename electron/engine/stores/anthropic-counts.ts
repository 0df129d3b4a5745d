import { hash } from 'node:crypto';
import path from 'node:path';
import type { Endpoint, Question } from '../../base/counters/anthropic.ts';
import type { Environment } from '../../base/environment.ts';
import { entriesOf, valueAt } from '../../base/json.ts';
import { readCache, writeCache } from '../../files/own/own-files.ts';

const MOST_REMEMBERED = 50_000;
/** A first count of a large set-up takes minutes, and may be interrupted. */
const SAVE_EVERY = 20;

/** What Anthropic's endpoint has answered, by a digest of the question. */
export class AnthropicCounts {
  /** Called before the first text that this person ever sends. */
  beforeFirstSend: () => void = () => {};
  private readonly file: string;
  private answers: Map<string, number | null> | undefined;
  private round = 0;
  private asking: Promise<unknown> = Promise.resolve();

  constructor(private readonly environment: Environment) {
    this.file = path.join(environment.dataDir, 'cache', 'anthropic-counts.json');
  }

  /** For one pass of counting, which notes in `open` what it could not answer. */
  endpoint(open: Map<string, Question>): Endpoint {
    const ask = (question: Question): number | null => {
      const key = hash('sha256', JSON.stringify(question)).slice(0, 24);
      const answer = this.recall().get(key);
      if (answer !== undefined) return answer;
      open.set(key, question);
      this.round += 1;
      return 0;
    };
    return { ask, round: this.round };
  }

  /** One request at a time, also between two readings that both wait. */
  settle(open: ReadonlyMap<string, Question>): Promise<void> {
    const settled = this.asking.then(() => this.send(open));
    this.asking = settled.catch(() => {});
    return settled;
  }

  private async send(open: ReadonlyMap<string, Question>): Promise<void> {
    const answers = this.recall();
    const count = (await import('./anthropic-endpoint.ts')).endpointIn(this.environment);
    if (answers.size === 0) this.beforeFirstSend();
    try {
      for (const [key, question] of [...open].filter(([key]) => !answers.has(key))) {
        answers.set(key, await count(question));
        if (answers.size % SAVE_EVERY === 0) this.save();
      }
    } finally {
      this.save();
    }
  }

  private save(): void {
    writeCache(this.file, { version: 1, counts: Object.fromEntries([...this.recall()].slice(-MOST_REMEMBERED)) });
  }

  private recall(): Map<string, number | null> {
    this.answers ??= new Map(
      entriesOf(valueAt(readCache(this.file), 'counts')).filter(
        (entry): entry is [string, number | null] => entry[1] === null || typeof entry[1] === 'number',
      ),
    );
    return this.answers;
  }
}
