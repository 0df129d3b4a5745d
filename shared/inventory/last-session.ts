import { formatAge, formatList, plainLine, plural } from './format.ts';

/** The first request of the newest session that was started in the project's folder. Names, counts and dates only. */
export interface LastSession {
  /** Milliseconds since 1970. */
  at: number;
  model: string | null;
  /** The provider's own count, cached tokens included. It takes in the first prompt, which Tare's figure does not. */
  tokens: number;
  /** What it had and Tare's figure has not. Null where the history does not keep a request's parts. */
  unexpected: { tools: string[]; sections: string[] } | null;
}

export function formatLastSession({ at, model, tokens }: LastSession, now: number): string {
  const when = `${formatAge(at, now)}${model === null ? '' : `, on ${plainLine(model)}`}`;
  return `The last session here (${when}) began with ${plural(tokens, 'token')} by the provider's count, its first prompt included.`;
}

export function formatUnexpected({ unexpected }: LastSession): string | null {
  const named = (noun: string, names: string[] = []): string[] =>
    names.length > 0 ? [`the ${noun}${names.length > 1 ? 's' : ''} ${formatList(names.map(plainLine), 6)}`] : [];
  const parts = [...named('tool', unexpected?.tools), ...named('section', unexpected?.sections)];
  return parts.length > 0 ? `It also had what Tare does not count: ${parts.join('; ')}.` : null;
}
