// From the inputs of action.yml to Tare's arguments.
import { split } from 'shlex';
import type { Variables } from '../../electron/base/environment.ts';
import { messageOf, TareError } from '../../electron/base/errors.ts';

function wordsIn(input: string, text = ''): string[] {
  try {
    return split(text);
  } catch (error) {
    throw new TareError(
      'usage',
      `The input "${input}" cannot be split into words (${messageOf(error)}). Mend its quotes.`,
    );
  }
}

/** A pull request is checked out as merged, so the first parent is what it is merged into. */
function baseOf({ INPUT_BASE: base, GITHUB_EVENT_NAME: event, GITHUB_SHA: merge }: Variables): string | null {
  if (base) return base === 'none' ? null : base;
  return event === 'pull_request' ? `${merge}^1` : null;
}

export function gateWords(variables: Variables): string[] {
  const { INPUT_GATE: gate, INPUT_ARGS: args, INPUT_SERVER: written } = variables;
  const [flags, server] = [['--format=markdown', ...wordsIn('args', args)], wordsIn('server', written)];
  if (gate === 'check') {
    if (server.length > 0)
      throw new TareError('usage', 'The input "server" is for one server alone. Add "gate: measure", or take it out.');
    const base = baseOf(variables);
    return [gate, ...(base === null ? [] : [`--base=${base}`]), ...flags];
  }
  if (gate !== 'measure') throw new TareError('usage', `There is no gate "${gate}". Give check or measure.`);
  if (server.length === 0)
    throw new TareError(
      'usage',
      'The gate measure needs the input "server". Give its URL, or the command that starts it.',
    );
  return [gate, ...flags, '--', ...server];
}
