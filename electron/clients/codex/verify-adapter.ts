import fs from 'node:fs';
import path from 'node:path';
import { valueAt } from '../../base/json.ts';
import type { RequestBody } from '../kit/verify/answers.ts';
import type { MockModel } from '../kit/verify/mock-model.ts';
import { inEach, type Outcome, PATIENCE_MS, PROMPT, type Run, runHeadless } from '../kit/verify/run.ts';
import { runInTerminal } from '../kit/verify/terminal.ts';
import type { VerifyAdapter } from '../kit/verify-adapter.ts';
import { copy, OTHER_PROVIDER, refusal } from './verify-copy.ts';
import { entriesIn, foundIn, readCodexRequest } from './verify-request.ts';

const QUIET = {
  check_for_update_on_startup: false,
  'tui.animations': false,
  'analytics.enabled': false,
  'feedback.enabled': false,
  'features.plugins': false,
  'features.apps': false,
  'features.enable_request_compression': false,
  // Keeps Codex out of the keyring, where a real sign-in may be.
  cli_auth_credentials_store: 'file',
  mcp_oauth_credentials_store: 'file',
  // Otherwise a long list of tools that a look-up prints loses its middle.
  tool_output_token_limit: 1_000_000,
  // Otherwise the first request leaves without the slower servers.
  mcp_optional_startup_grace_ms: PATIENCE_MS / 2,
};

function providerAt(url: string, wire: string | undefined): Record<string, string> {
  if (wire !== OTHER_PROVIDER) return { model_provider: 'openai', openai_base_url: url };
  return {
    model_provider: 'mock',
    'model_providers.mock.name': 'mock',
    'model_providers.mock.base_url': url,
    'model_providers.mock.env_key': 'CODEX_API_KEY',
  };
}

/** With an older model, the terminal interface first offers a newer one. This is its second choice. */
const KEEP_MODEL = /Use\s*existing\s*model/;

/** The folder has to be trusted already. */
function runInteractive(run: Run, args: string[], mock: MockModel): Promise<Outcome> {
  // The terminal interface asks for a sign-in, whatever key the variables hold.
  const signIn = path.join(run.env.CODEX_HOME ?? path.join(run.env.HOME ?? run.project, '.codex'), 'auth.json');
  fs.mkdirSync(path.dirname(signIn), { recursive: true });
  if (!fs.existsSync(signIn)) fs.writeFileSync(signIn, JSON.stringify({ OPENAI_API_KEY: 'dummy' }));
  // It discards keys that come just as the question is drawn, so the answer is repeated.
  return runInTerminal(run, ['--no-daemon', ...args], mock, ({ shown, type, until }) =>
    until(() => {
      if (KEEP_MODEL.test(shown())) type('2');
      return mock.isTurnOver();
    }),
  );
}

function runOnce(run: Run, mock: MockModel): Promise<Outcome> {
  const settings = { ...QUIET, ...providerAt(`${mock.url}/v1`, run.wire), ...(run.model && { model: run.model }) };
  const options = Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${JSON.stringify(value)}`]);
  const env = { ...run.env, CODEX_API_KEY: 'dummy' };
  const args = [...options, ...(run.flags ?? []), PROMPT];
  if (run.session === 'interactive') return runInteractive({ ...run, env }, args, mock);
  return runHeadless({ ...run, env }, ['exec', '--skip-git-repo-check', ...args], mock);
}

/** The terminal interface also asks for a title, with a schema for the answer, and memories have an agent of their own. */
function isMain(request: RequestBody): boolean {
  const { tools, text } = readCodexRequest(request);
  return (
    tools.length > 0 && valueAt(request, 'text', 'format') === undefined && !/^## Memory Writing Agent/m.test(text)
  );
}

export const verifyAdapter: VerifyAdapter = {
  policyStores: { domain: 'com.openai.codex' },
  needsTerminal: true,
  refusal,
  copy,
  run: (run, projects, mock) => inEach(run, projects, (one) => runOnce(one, mock)),
  isMain,
  read: readCodexRequest,
  entries: entriesIn,
  found: foundIn,
};
