import { secretsUnder } from '../../../../shared/base/secrets.ts';
import { formatList } from '../../../../shared/inventory/format.ts';
import { stringMapOf } from '../../../base/json.ts';

/** `kind` is the name by which the value is judged secret, where that is not its own. */
type Note = (name: string, value: string | undefined, kind?: string) => void;

/** Keeps account of what a client's variables put into one server's entry. */
export class Expansion {
  readonly secrets: string[] = [];
  private readonly missing = new Set<string>();
  readonly text: (text: string) => string;

  /** `replace` applies the client's own syntax, and reports each variable through `note`. */
  constructor(replace: (text: string, note: Note) => string) {
    this.text = (text) =>
      replace(text, (name, value, kind = name) => {
        if (value === undefined) this.missing.add(name);
        else this.secrets.push(...secretsUnder(kind, value));
      });
  }

  map(values: unknown): Record<string, string> {
    return Object.fromEntries(Object.entries(stringMapOf(values)).map(([key, value]) => [key, this.text(value)]));
  }

  /** What an entry's `Start` takes from this account, once its launch is expanded. */
  findings(): { secrets: string[]; warnings: string[] } {
    return { secrets: this.secrets, warnings: this.warnings() };
  }

  warnings(): string[] {
    const names = [...this.missing];
    if (names.length === 0) return [];
    return [`Its entry uses ${formatList(names)}, which ${names.length === 1 ? 'is' : 'are'} not set here.`];
  }
}
