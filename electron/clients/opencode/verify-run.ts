import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { itemsOf, valueAt } from '../../base/json.ts';
import type { MockModel } from '../kit/verify/mock-model.ts';
import { inEach, type Outcome, PATIENCE_MS, PROMPT, type Run, runHeadless, startClient } from '../kit/verify/run.ts';
import { runInTerminal } from '../kit/verify/terminal.ts';
import { majorOf } from './locations.ts';
import { read } from './verify-request.ts';

const PACKAGES: Record<string, string> = {
  compat: '@ai-sdk/openai-compatible',
  anthropic: '@ai-sdk/anthropic',
  openai: '@ai-sdk/openai',
};

export const WIRES = Object.keys(PACKAGES);

/** As `Run.flags`: prompt release 1 through its terminal interface itself, to show that its server stands for it. */
export const IN_TERMINAL = ['--prompt', PROMPT];

/** A session that has a title does not ask the model for one. */
const TITLE = 'Tare';

/** The value of OPENCODE_CONFIG_CONTENT that selects the mock model. Tare reads the wire format from it too. */
export function providerConfig(
  { wire = 'compat', model = 'mock-1' }: Pick<Run, 'wire' | 'model'>,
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

function offline(launch: Run, mock: MockModel, major: number): Run {
  const password = randomUUID();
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
    OPENCODE_PASSWORD: password,
    OPENCODE_SERVER_PASSWORD: password,
  };
  return { ...launch, env };
}

/** Starts a private OpenCode server, as its terminal interface does, and stops it after the last project. */
async function withServer(
  launch: Run,
  projects: string[],
  use: (url: string, launch: Run) => Promise<Outcome>,
): Promise<Outcome[]> {
  let output = '';
  let listening: (url?: string) => void = () => {};
  const server = startClient(launch, ['serve', '--hostname', '127.0.0.1', '--port', '0'], (text) => {
    output += text;
    const url = /listening on (http:\S+)\s/.exec(output)?.[1];
    if (url) listening(url);
  });
  try {
    const url = await new Promise<string | undefined>((resolve) => {
      listening = resolve;
      server.on('close', () => resolve(undefined));
    });
    if (url) return await inEach(launch, projects, (one) => use(url, one));
    return projects.map(() => ({ requests: [], output }));
  } finally {
    server.kill();
  }
}

function call(url: string, { env, project }: Run, body?: object): Promise<Response> {
  const headers = {
    authorization: `Basic ${btoa(`opencode:${env.OPENCODE_SERVER_PASSWORD}`)}`,
    'content-type': 'application/json',
    'x-opencode-directory': encodeURIComponent(project),
  };
  const signal = AbortSignal.timeout(PATIENCE_MS);
  return fetch(url, { headers, signal, ...(body && { method: 'POST', body: JSON.stringify(body) }) });
}

/** The terminal interface prompts through this server, so the request is the same, and comes much sooner. */
function runOpenCode1(plain: Run, projects: string[], mock: MockModel): Promise<Outcome[]> {
  return withServer(offline(plain, mock, 1), projects, async (url, launch) => {
    const session = await call(`${url}/session`, launch, { title: TITLE });
    if (!session.ok) return { requests: [], output: await session.text() };
    const { id } = (await session.json()) as { id: string };
    // The terminal interface names the first agent that it lists, which need not be the one that the server would take.
    const agents = itemsOf(await (await call(`${url}/agent`, launch)).json());
    const first = agents.find((agent) => valueAt(agent, 'mode') !== 'subagent' && !valueAt(agent, 'hidden'));
    const prompt = { agent: valueAt(first, 'name'), parts: [{ type: 'text', text: PROMPT }] };
    const answer = await call(`${url}/session/${id}/message`, launch, prompt);
    const output = await answer.text();
    return { requests: mock.takeTurn(), output };
  });
}

async function serverStates(url: string, launch: Run): Promise<string[]> {
  const response = await call(`${url}/api/mcp`, launch);
  if (!response.ok) throw new Error(`OpenCode answered ${response.status} when asked for its servers`);
  const { data } = (await response.json()) as { data: { status: { status: string } }[] };
  return data.map((server) => server.status.status);
}

/**
 * Version 2 sends a request with whichever servers have connected so far, and knows of none until
 * a first prompt has loaded the project. So new sessions are started until, with no server
 * pending, two in a row send the same.
 */
async function promptUntilSettled(url: string, launch: Run, mock: MockModel): Promise<Outcome> {
  const ask = async (): Promise<Outcome> => {
    const session = await call(`${url}/api/session`, launch, { title: TITLE, location: { directory: launch.project } });
    if (!session.ok) return { requests: [], output: await session.text() };
    const { id } = ((await session.json()) as { data: { id: string } }).data;
    const output = await (await call(`${url}/api/session/${id}/prompt`, launch, { text: PROMPT })).text();
    await call(`${url}/api/experimental/session/${id}/wait`, launch, {});
    return { requests: mock.takeTurn(), output };
  };
  const first = await ask();
  if (first.requests.length === 0 || (await serverStates(url, launch)).length === 0) return first;

  let previous = '';
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(200)) {
    if ((await serverStates(url, launch)).includes('pending')) continue;
    const outcome = await ask();
    const [request] = outcome.requests;
    const sent = request ? JSON.stringify(read(request)) : null;
    if (sent === null || sent === previous) return outcome;
    previous = sent;
  }
  return { requests: [], output: `The servers never settled: ${(await serverStates(url, launch)).join(', ')}` };
}

export function run(plain: Run, projects: string[], mock: MockModel): Promise<Outcome[]> {
  if (majorOf(plain.version) === 2)
    return withServer(offline(plain, mock, 2), projects, (url, launch) => promptUntilSettled(url, launch, mock));
  const { flags } = plain;
  if (flags) return inEach(plain, projects, (one) => runInTerminal(offline(one, mock, 1), flags, mock));
  if (plain.session === 'interactive') return runOpenCode1(plain, projects, mock);
  return inEach(plain, projects, (one) => runHeadless(offline(one, mock, 1), ['run', '--title', TITLE, PROMPT], mock));
}
