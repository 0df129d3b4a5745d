// A client that shows every line on the wire, which the SDK's would parse, reorder and answer for itself.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { onTestFinished, vi } from 'vitest';
import { CLI, makeScratch, type Scratch } from '../support/scratch.ts';

export const MODES = ['trim', 'brief', 'group', 'search'] as const;
export const CLAUDE_CODE = { name: 'claude-code', version: '2.1.358' };
export const MIRROR = [process.execPath, fileURLToPath(new URL('mirror-server.js', import.meta.url))];
export const LIST_CHANGED = 'notifications/tools/list_changed';

export type Message = ReturnType<typeof JSON.parse>;

const ANSWERS: Record<string, object> = {
  'roots/list': { roots: [] },
  'sampling/createMessage': { role: 'assistant', model: 'mock', content: { type: 'text', text: 'sampled' } },
  'elicitation/create': { action: 'accept', content: { name: 'Ada' } },
};

export const eventually = <Value>(check: () => Value): Promise<Value> =>
  vi.waitFor(check, { timeout: 60_000, interval: 10 });

export function scratchForTest(): Scratch {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  return scratch;
}

export class Peer {
  readonly child: ChildProcessWithoutNullStreams;
  readonly lines: string[] = [];
  readonly messages: Message[] = [];
  readonly answers = { ...ANSWERS };
  readonly status: Promise<number | null>;
  stderr = '';
  /** For revision 2026-07-28. */
  meta: object | undefined;
  tools: Message[] = [];
  private nextId = 1;

  constructor([command = '', ...args]: string[], cwd: string, env: Record<string, string>) {
    this.child = spawn(command, args, { cwd, env });
    this.status = once(this.child, 'close').then(([status]) => status);
    onTestFinished(async () => {
      this.child.kill();
      await this.status;
    });
    this.child.stdin.on('error', () => {});
    this.child.stderr.on('data', (chunk) => {
      this.stderr += chunk;
    });
    createInterface(this.child.stdout).on('line', (line) => {
      const message = JSON.parse(line);
      this.lines.push(line);
      this.messages.push(message);
      if (message.method && 'id' in message) this.send({ id: message.id, result: this.answers[message.method] ?? {} });
    });
  }

  write(line: string): void {
    this.child.stdin.write(`${line}\n`);
  }

  send(message: object): void {
    this.write(JSON.stringify({ jsonrpc: '2.0', ...message }));
  }

  /** The first message that matches, whether it has come yet or not. */
  async heard(matches: (message: Message) => unknown): Promise<Message> {
    const { stdout } = this.child;
    while (!this.messages.some(matches)) {
      if (stdout.readableEnded) throw new Error(`It ended without that message.\n${this.stderr}`);
      await Promise.race([new Promise((resolve) => stdout.once('data', resolve)), this.status]);
    }
    return this.messages.find(matches);
  }

  /** Gives the request's id. */
  start(method: string, params: Message = {}): number {
    const id = this.nextId++;
    this.send({ id, method, params: this.meta ? { ...params, _meta: { ...this.meta, ...params._meta } } : params });
    return id;
  }

  replyTo(id: unknown): Promise<Message> {
    return this.heard((message) => message.id === id && !message.method);
  }

  request(method: string, params?: object): Promise<Message> {
    return this.replyTo(this.start(method, params));
  }

  async initialize(clientInfo: object = CLAUDE_CODE, capabilities: object = {}): Promise<Message> {
    const reply = await this.request('initialize', { protocolVersion: '2025-11-25', clientInfo, capabilities });
    if (reply.result) this.send({ method: 'notifications/initialized' });
    return reply;
  }

  discover(): Promise<Message> {
    const fields = { protocolVersion: '2026-07-28', clientInfo: CLAUDE_CODE, clientCapabilities: {} };
    this.meta = Object.fromEntries(
      Object.entries(fields).map(([key, value]) => [`io.modelcontextprotocol/${key}`, value]),
    );
    return this.request('server/discover');
  }

  async list(): Promise<string[]> {
    this.tools = (await this.request('tools/list')).result.tools;
    return this.tools.map(({ name }) => name);
  }

  /** The params that call one of the server's tools, found from the last list as a model would. */
  async wayTo(name: string, args: unknown): Promise<{ name: string; arguments: unknown }> {
    if (this.tools.some((tool) => tool.name === name)) return { name, arguments: args };
    if (this.tools.some((tool) => tool.name === 'execute'))
      return { name: 'execute', arguments: { action: name, args } };
    const group = this.tools.find(({ description }) => description?.includes(`\n${name}(`));
    if (group) return { name: group.name, arguments: { action: name, arguments: args } };
    throw new Error(`Nothing in the list leads to ${name}`);
  }

  async call(name: string, args: unknown = {}): Promise<Message> {
    return this.request('tools/call', await this.wayTo(name, args));
  }
}

export const textOf = (reply: Message): string => reply.result.content[0].text;

export const serveArgs = (mode: string, behind: string[], flags: string[] = [], client = 'claude-code'): string[] => [
  ...['serve', '--client', client, '--server', 'notes', '--mode', mode],
  ...[...flags, '--', ...behind],
];

/** The gateway as any client starts it. */
export const startGateway = (scratch: Scratch, args: string[], env = {}, cwd = scratch.project): Peer =>
  new Peer([process.execPath, CLI, ...args], cwd, { ...scratch.env, ...env });

/** The gateway as Claude Code starts it. */
export const gateway = (scratch: Scratch, mode: string, behind: string[], flags: string[] = []): Peer =>
  startGateway(scratch, serveArgs(mode, behind, flags), { CLAUDE_PROJECT_DIR: scratch.project });
