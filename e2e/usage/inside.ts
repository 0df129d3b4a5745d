// The first process of the namespaces that recorder.ts makes. It answers each line of JSON with another.
import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import os from 'node:os';
import { createInterface } from 'node:readline';
import type { Call } from '../../electron/clients/kit/verify/answers.ts';
import { startMockModel } from '../../electron/clients/kit/verify/mock-model.ts';
import { PATIENCE_MS, runToEnd } from '../../electron/clients/kit/verify/run.ts';
import { providerConfig } from '../../electron/clients/opencode/verify-run.ts';
import { VERIFY_ADAPTERS } from '../../electron/clients/verify-adapters.ts';
import { binaryOf, PROGRAMS, type Program } from '../clients/harness/programs.ts';
import { spareInstall, WITHOUT_CATALOG } from '../clients/harness/spare.ts';
import { playThread, type Thread } from './codex-thread.ts';
import { startScriptedModel } from './scripted-model.ts';

export type Order =
  | { kind: 'claude'; project: string; args: string[] }
  | { kind: 'serve'; project: string; program: Program }
  | { kind: 'api'; project: string; route: string; body?: object }
  | ({ kind: 'codex' } & Thread)
  | { kind: 'turn'; project: string; program: Program; calls: Call[]; model?: string }
  | { kind: 'stop' }
  | { kind: 'requests' }
  | { kind: 'offered' }
  | { kind: 'bodies' }
  | { kind: 'wasSent'; text: string };

if (Object.keys(os.networkInterfaces()).join() !== 'lo') throw new Error('A client may only run with loopback alone');

const model = await startScriptedModel();
const password = randomUUID();
const env = {
  ...JSON.parse(process.argv[2] ?? '{}'),
  ...WITHOUT_CATALOG,
  ANTHROPIC_API_KEY: 'dummy',
  ANTHROPIC_BASE_URL: model.url,
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  CLAUDE_CODE_MCP_STARTUP_WAIT_MS: String(PATIENCE_MS / 2),
  DISABLE_AUTOUPDATER: '1',
  OPENCODE_CONFIG_CONTENT: providerConfig({ wire: 'anthropic' }, model.url),
  OPENCODE_DISABLE_AUTOUPDATE: '1',
  OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
  OPENCODE_DISABLE_MODELS_FETCH: '1',
  OPENCODE_PASSWORD: password,
  OPENCODE_PURE: '1',
  OPENCODE_SERVER_PASSWORD: password,
  npm_config_offline: 'true',
};
let server: { child: ChildProcess; url: string } | undefined;

async function serve(program: Program, cwd: string): Promise<string> {
  spareInstall(program, env.HOME);
  const args = ['serve', '--hostname', '127.0.0.1', '--port', '0'];
  const child = spawn(binaryOf(program), args, { cwd, env, stdio: ['ignore', 'pipe', 'inherit'] });
  for await (const line of createInterface(child.stdout)) {
    const url = /listening on (http:\S+)/.exec(line)?.[1];
    if (!url) continue;
    server = { child, url };
    return url;
  }
  throw new Error(`${program} ended before it listened`);
}

async function api(project: string, route: string, body?: object): Promise<unknown> {
  const response = await fetch(`${server?.url}${route}`, {
    headers: {
      authorization: `Basic ${btoa(`opencode:${password}`)}`,
      'content-type': 'application/json',
      'x-opencode-directory': encodeURIComponent(project),
    },
    signal: AbortSignal.timeout(PATIENCE_MS),
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${route} answered ${response.status}: ${text}`);
  return text && JSON.parse(text);
}

/** One headless turn, as Verify runs it. */
async function turn({ project, program, calls, model }: Extract<Order, { kind: 'turn' }>): Promise<unknown> {
  const { client, version } = PROGRAMS[program];
  const adapter = VERIFY_ADAPTERS.get(client);
  const mock = await startMockModel({ ...adapter, calls });
  const run = { binary: binaryOf(program), version, project, session: 'headless' as const, env, model };
  return adapter
    ?.run(run, [project], mock)
    .then(([outcome]) => outcome)
    .finally(mock.close);
}

async function obey(order: Order): Promise<unknown> {
  switch (order.kind) {
    case 'claude':
      return runToEnd({ binary: binaryOf('claude-code'), project: order.project, env }, order.args);
    case 'codex':
      return playThread(order, env);
    case 'turn':
      return turn(order);
    case 'serve':
      return serve(order.program, order.project);
    case 'api':
      return api(order.project, order.route, order.body);
    case 'stop':
      return server?.child.kill() && once(server.child, 'exit');
    case 'requests':
      return model.offered.length;
    case 'offered':
      return model.offered;
    case 'bodies':
      return model.bodies.splice(0).map((body) => JSON.parse(body));
    case 'wasSent':
      return model.bodies.at(-1)?.includes(order.text) ?? false;
  }
}

for await (const line of createInterface(process.stdin)) {
  const reply = await obey(JSON.parse(line)).then(
    (value) => ({ value }),
    (error) => ({ error: String(error) }),
  );
  console.log(JSON.stringify(reply));
}
process.exit(0);
