import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { MockModel } from './mock-model.ts';
import { readRequest } from './request.ts';
import { type Launch, type Outcome, PATIENCE_MS, PROMPT, runToEnd, type Wire } from './run.ts';

const PACKAGES: Record<Wire, string> = {
  compat: '@ai-sdk/openai-compatible',
  anthropic: '@ai-sdk/anthropic',
  openai: '@ai-sdk/openai',
};

/** The value of OPENCODE_CONFIG_CONTENT that selects the mock model. Tare reads the wire format from it too. */
export function providerConfig(
  { wire = 'compat', model = 'mock-1' }: Pick<Launch, 'wire' | 'model'>,
  url = 'http://127.0.0.1',
): string {
  const provider = {
    npm: PACKAGES[wire],
    options: { baseURL: `${url}/v1`, apiKey: 'dummy' },
    models: { [model]: { tool_call: true, limit: { context: 200_000, output: 8000 } } },
  };
  return JSON.stringify({
    model: `mock/${model}`,
    enabled_providers: ['mock'],
    provider: { mock: provider },
    share: 'disabled',
  });
}

function offline(launch: Launch, mock: MockModel, major: number): Launch {
  const env = {
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_PURE: '1',
    npm_config_offline: 'true',
    // Version 1 cannot open a database that version 2 made.
    OPENCODE_DB: `opencode-${major}.db`,
    PWD: launch.project,
    ...launch.env,
    OPENCODE_CONFIG_CONTENT: providerConfig(launch, mock.url),
  };
  return { ...launch, env };
}

async function prompt(launch: Launch, mock: MockModel, options: string[] = []): Promise<Outcome> {
  // A session that has a title does not ask the model for one.
  const output = await runToEnd(launch, ['run', ...options, '--title', PROMPT, PROMPT]);
  return { request: mock.takeRequest(), output };
}

export function runOpenCode1(launch: Launch, mock: MockModel): Promise<Outcome> {
  return prompt(offline(launch, mock, 1), mock);
}

async function serverStates(url: string, { env, project }: Launch): Promise<string[]> {
  const authorization = `Basic ${btoa(`opencode:${env.OPENCODE_PASSWORD}`)}`;
  const response = await fetch(`${url}/api/mcp`, { headers: { authorization, 'x-opencode-directory': project } });
  if (!response.ok) throw new Error(`OpenCode answered ${response.status} when asked for its servers`);
  const { data } = (await response.json()) as { data: { status: { status: string } }[] };
  return data.map((server) => server.status.status);
}

/**
 * Version 2 sends a request with whichever servers have connected so far, and knows of none until
 * a first prompt has loaded the project. So new sessions are started until, with no server
 * pending, two in a row send the same.
 */
async function promptUntilSettled(url: string, launch: Launch, mock: MockModel): Promise<Outcome> {
  const ask = (): Promise<Outcome> => prompt(launch, mock, ['--server', url]);
  const first = await ask();
  if (!first.request || (await serverStates(url, launch)).length === 0) return first;

  let previous = '';
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(200)) {
    if ((await serverStates(url, launch)).includes('pending')) continue;
    const outcome = await ask();
    const sent = outcome.request && JSON.stringify(readRequest(outcome.request));
    if (sent === null || sent === previous) return outcome;
    previous = sent;
  }
  return { request: null, output: `The servers never settled: ${(await serverStates(url, launch)).join(', ')}` };
}

export async function runOpenCode2(plain: Launch, mock: MockModel): Promise<Outcome> {
  const launch = offline({ ...plain, env: { ...plain.env, OPENCODE_PASSWORD: randomUUID() } }, mock, 2);
  const server = spawn(launch.binary, ['serve', '--hostname', '127.0.0.1', '--port', '0'], {
    cwd: launch.project,
    env: launch.env,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  server.on('error', (error) => (output += error.message));
  server.stderr.on('data', (chunk) => (output += chunk));
  try {
    for await (const line of createInterface(server.stdout)) {
      output += `${line}\n`;
      const url = /listening on (http:\S+)/.exec(line)?.[1];
      if (url) return await promptUntilSettled(url, launch, mock);
    }
    return { request: null, output };
  } finally {
    server.kill();
  }
}
