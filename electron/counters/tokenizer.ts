import path from 'node:path';
import { digest, readCache, writeCache } from '../files/own-files.ts';
import { entriesOf, valueAt } from '../json.ts';

import type { Vocabularies } from './counter.ts';
import { loadQwen } from './qwen.ts';

const MAX_REMEMBERED = 50_000;

type Count = (text: string) => number;

class NotCountedYet extends Error {
  readonly vocabulary: keyof Vocabularies;

  constructor(vocabulary: keyof Vocabularies) {
    super(vocabulary);
    this.vocabulary = vocabulary;
  }
}

async function loadO200k(): Promise<Count> {
  const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base');
  // A description may hold "<|endoftext|>", and a provider takes it as plain text.
  const options = { disallowedSpecial: new Set<string>() };
  return (text) => countTokens(text, options);
}

/** Counts tokens and remembers the counts, so that most runs never load a vocabulary. */
export class Tokenizer {
  private readonly dataDir: string;
  private readonly file: string;
  private readonly loaded: Partial<Vocabularies> = {};
  private remembered: Map<string, number> | undefined;

  constructor(dataDir: string) {
    this.dataDir = dataDir;
    this.file = path.join(dataDir, 'cache', 'counts.json');
  }

  /** `work` is started again after each vocabulary that it turns out to need, so it must change nothing. */
  async counting<Result>(work: (vocabularies: Vocabularies) => Result): Promise<Result> {
    const remembered = this.recall();
    const sizeBefore = remembered.size;
    const through = (vocabulary: keyof Vocabularies): Count => {
      return (text) => {
        const key = vocabulary.charAt(0) + digest(text).slice(0, 16);
        const tokens = remembered.get(key) ?? this.loaded[vocabulary]?.(text);
        if (tokens === undefined) throw new NotCountedYet(vocabulary);
        remembered.set(key, tokens);
        return tokens;
      };
    };
    for (;;) {
      try {
        const result = work({ o200k: through('o200k'), qwen: through('qwen') });
        if (remembered.size > sizeBefore) {
          writeCache(this.file, { version: 1, counts: Object.fromEntries([...remembered].slice(-MAX_REMEMBERED)) });
        }
        return result;
      } catch (error) {
        if (!(error instanceof NotCountedYet)) throw error;
        this.loaded[error.vocabulary] = await (error.vocabulary === 'qwen' ? loadQwen(this.dataDir) : loadO200k());
      }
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
