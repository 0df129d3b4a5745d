import { hash } from 'node:crypto';
import path from 'node:path';
import type { Question } from '../../base/counters/anthropic.ts';
import type { Vocabularies, Vocabulary } from '../../base/counters/counter.ts';
import { loadQwen } from '../../base/counters/qwen.ts';
import { entriesOf, valueAt } from '../../base/json.ts';
import { interruptibly } from '../../base/watchdog.ts';
import { readCache, writeCache } from '../../files/own/own-files.ts';
import type { AnthropicCounts } from './anthropic-counts.ts';

const MAX_REMEMBERED = 50_000;

type Count = (text: string) => number;

class NotCountedYet extends Error {
  constructor(readonly vocabulary: Vocabulary) {
    super(vocabulary);
  }
}

/** Counts tokens and remembers the counts, so that most runs never load a vocabulary. */
export class Tokenizer {
  private readonly file: string;
  private readonly loading: Partial<Record<Vocabulary, Promise<Count>>> = {};
  private readonly loaded: Partial<Vocabularies> = {};
  /** The one used longest ago is first. */
  private remembered: Map<string, number> | undefined;
  private unsaved = false;

  constructor(
    private readonly dataDir: string,
    readonly anthropic: AnthropicCounts,
  ) {
    this.file = path.join(dataDir, 'cache', 'counts.json');
  }

  /** `work` is started again after each vocabulary or answer that it turns out to need, so it must change nothing. */
  async counting<Result>(work: (vocabularies: Vocabularies) => Result): Promise<Result> {
    const result = await this.countingAhead(work);
    if (this.unsaved) {
      writeCache(this.file, { version: 1, counts: Object.fromEntries([...this.recall()].slice(-MAX_REMEMBERED)) });
      this.unsaved = false;
    }
    return result;
  }

  /** Leaves it to the next `counting` to save the counts. */
  async countingAhead<Result>(work: (vocabularies: Vocabularies) => Result): Promise<Result> {
    for (;;) {
      const open = new Map<string, Question>();
      try {
        const result = await interruptibly(() =>
          work({
            o200k: (text) => this.count('o200k', text),
            qwen: (text) => this.count('qwen', text),
            anthropic: this.anthropic.endpoint(open),
          }),
        );
        if (open.size === 0) return result;
        await this.anthropic.settle(open);
      } catch (error) {
        if (!(error instanceof NotCountedYet)) throw error;
        await this.load(error.vocabulary);
      }
    }
  }

  private count(vocabulary: Vocabulary, text: string): number {
    const remembered = this.recall();
    const key = vocabulary.charAt(0) + hash('sha256', text).slice(0, 16);
    const tokens = remembered.get(key) ?? this.loaded[vocabulary]?.(text);
    if (tokens === undefined) throw new NotCountedYet(vocabulary);
    if (!remembered.delete(key)) this.unsaved = true;
    remembered.set(key, tokens);
    return tokens;
  }

  private async load(vocabulary: Vocabulary): Promise<void> {
    this.loading[vocabulary] ??=
      vocabulary === 'qwen'
        ? loadQwen(this.dataDir)
        : import('../../base/counters/o200k.ts').then(({ loadO200k }) => loadO200k());
    try {
      this.loaded[vocabulary] = await this.loading[vocabulary];
    } finally {
      // One that is missing may be installed while the window is open.
      delete this.loading[vocabulary];
    }
  }

  private recall(): Map<string, number> {
    this.remembered ??= new Map(
      entriesOf(valueAt(readCache(this.file), 'counts')).filter(
        (entry): entry is [string, number] => typeof entry[1] === 'number',
      ),
    );
    return this.remembered;
  }
}
