import path from 'node:path';
import { digest, readCache, writeCache } from '../files/own-files.ts';
import { entriesOf, valueAt } from '../json.ts';

const MAX_REMEMBERED = 50_000;

type Count = (text: string) => number;

class NotCountedYet extends Error {}

async function loadO200k(): Promise<Count> {
  const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base');
  // A description may hold "<|endoftext|>", and a provider takes it as plain text.
  const options = { disallowedSpecial: new Set<string>() };
  return (text) => countTokens(text, options);
}

/** Counts o200k tokens and remembers the counts, so that most runs never load the vocabulary. */
export class Tokenizer {
  private readonly file: string;
  private remembered: Map<string, number> | undefined;
  private loading: Promise<Count> | undefined;

  constructor(dataDir: string) {
    this.file = path.join(dataDir, 'cache', 'counts.json');
  }

  /** Call it early, to load the vocabulary while servers start. */
  load(): Promise<Count> {
    this.loading ??= loadO200k();
    return this.loading;
  }

  /** `work` may be started twice, so it must change nothing. */
  async counting<Result>(work: (count: Count) => Result): Promise<Result> {
    const remembered = this.recall();
    const sizeBefore = remembered.size;
    const through = (tokenize: Count | null): Count => {
      return (text) => {
        const key = digest(text).slice(0, 16);
        const tokens = remembered.get(key) ?? tokenize?.(text);
        if (tokens === undefined) throw new NotCountedYet();
        remembered.set(key, tokens);
        return tokens;
      };
    };
    try {
      return work(through(null));
    } catch (error) {
      if (!(error instanceof NotCountedYet)) throw error;
    }
    const result = work(through(await this.load()));
    if (remembered.size > sizeBefore) {
      writeCache(this.file, { version: 1, o200k: Object.fromEntries([...remembered].slice(-MAX_REMEMBERED)) });
    }
    return result;
  }

  private recall(): Map<string, number> {
    this.remembered ??= new Map(
      entriesOf(valueAt(readCache(this.file), 'o200k')).filter(
        (entry): entry is [string, number] => typeof entry[1] === 'number',
      ),
    );
    return this.remembered;
  }
}
