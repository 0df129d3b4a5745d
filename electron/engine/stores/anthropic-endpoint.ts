import Anthropic, { APIError, BadRequestError } from '@anthropic-ai/sdk';
import { maskSecrets } from '../../../shared/base/secrets.ts';
import type { Question } from '../../base/counters/anthropic.ts';
import type { Environment } from '../../base/environment.ts';
import { messageOf, TareError } from '../../base/errors.ts';
import { maskOf, secretsAmong } from '../../base/secrets.ts';
import { COMMON_RULES } from '../../mcp/network/network.ts';
import { fetchThrough } from '../../mcp/network/network-fetch.ts';

const DEFAULT_URL = 'https://api.anthropic.com';
const TIMEOUT_MS = 30_000;
/** The SDK waits as long as a reply of 429 says, and the limit is by the minute. */
const RETRIES = 5;

function failureOf(error: unknown, url: string): string {
  const status = error instanceof APIError ? error.status : undefined;
  if (status === 401 || status === 403) return `${url} does not take the key. Check ANTHROPIC_API_KEY`;
  if (status === 429) return `${url} says that your rate limit is used up. The counts so far are kept. Wait a minute`;
  if (status === 404) return `${url} does not know this model, or cannot count. Check --model and ANTHROPIC_BASE_URL`;
  return `${url} did not count (${messageOf(error).slice(0, 200)}). Check the network and ANTHROPIC_BASE_URL`;
}

/** The key and the address come from Tare's own environment, and never from a config. */
export function endpointIn({ variables, cwd, systemDir }: Environment): (question: Question) => Promise<number | null> {
  const [apiKey, authToken] = [variables.ANTHROPIC_API_KEY || null, variables.ANTHROPIC_AUTH_TOKEN || null];
  if (!apiKey && !authToken)
    throw new TareError(
      'usage',
      'The anthropic counter needs a key. Set ANTHROPIC_API_KEY, or choose another counter.',
    );
  const baseURL = variables.ANTHROPIC_BASE_URL || DEFAULT_URL;
  const send = fetchThrough({ rules: COMMON_RULES, variables, folder: cwd, systemDir });
  const mask = maskOf(secretsAmong(variables));
  const client = new Anthropic({
    apiKey,
    authToken,
    baseURL,
    timeout: TIMEOUT_MS,
    maxRetries: RETRIES,
    fetch: (address, init) => send(String(address), { ...init, headers: [...new Headers(init?.headers)] }),
  });
  return async ({ model, text, tools }) => {
    try {
      const { input_tokens: tokens } = await client.messages.countTokens({
        model,
        // A cut can leave half a character, which the endpoint rejects.
        messages: [{ role: 'user', content: Buffer.from(mask(text)).toString() }],
        tools: tools?.map(({ name, description, input_schema }) => ({
          name,
          description: maskSecrets(description),
          input_schema: { ...input_schema, type: 'object' },
        })),
      });
      if (Number.isSafeInteger(tokens)) return tokens;
      throw new Error('its reply has no count');
    } catch (error) {
      if (tools && error instanceof BadRequestError) return null;
      throw new TareError('unmeasured', `${mask(failureOf(error, baseURL))}, or choose another counter.`);
    }
  };
}
