import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { type JSONRPCMessage, JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js';
import type { Environment } from '../environment.ts';
import type { Channel, Fail } from './channel.ts';
import { excerptOf, MAX_EXCERPT_LENGTH, MAX_REPLY_SIZE, tooLarge } from './failures.ts';
import { LineReader } from './line-reader.ts';
import { superviseGroup } from './process-groups.ts';
import { exitFailure, type StdioLaunch, startFailure, startServer } from './server-process.ts';

const STRAY_LINES_KEPT = 5;
const STDERR_LINES_KEPT = 20;
/** After an exit, how long to wait for the last output. A grandchild can hold the pipes open for ever. */
const DRAIN_MS = 200;

function messageIn(line: string): JSONRPCMessage | undefined {
  if (!line.trimStart().startsWith('{')) return undefined;
  try {
    return JSONRPCMessageSchema.safeParse(JSON.parse(line)).data;
  } catch {
    return undefined;
  }
}

const isBlank = (line: string): boolean => line.trim() === '';

const withPartial = (lines: string[], { partial }: LineReader): string[] =>
  (isBlank(partial) ? lines : [...lines, partial]).map((line) => excerptOf(line.trimEnd()));

/** Stands in for the SDK's stdio transport, which stops only its direct child and hides what it cannot parse. */
export function openStdio(launch: StdioLaunch, environment: Environment, fail: Fail): Channel {
  const child = startServer(launch, environment);
  const endGroup = superviseGroup(child, environment.platform);
  let closed = false;

  const transport: Transport = {
    async start(): Promise<void> {},
    async send(message): Promise<void> {
      // A server that asks without reading the answers must not fill Tare's memory.
      if (child.stdin && child.stdin.writableLength < MAX_REPLY_SIZE) child.stdin.write(`${JSON.stringify(message)}\n`);
    },
    async close(): Promise<void> {
      if (closed) return;
      closed = true;
      const ended = endGroup();
      child.stdin?.destroy();
      transport.onclose?.();
      await ended;
      child.stdout?.destroy();
      child.stderr?.destroy();
    },
  };

  const strayLines: string[] = [];
  const stdout = new LineReader(MAX_REPLY_SIZE, (line) => {
    if (line.length === MAX_REPLY_SIZE) return fail(tooLarge());
    const message = messageIn(line);
    if (message) transport.onmessage?.(message);
    else if (strayLines.length < STRAY_LINES_KEPT && !isBlank(line)) strayLines.push(excerptOf(line));
  });
  const stderrLines: string[] = [];
  const stderr = new LineReader(MAX_EXCERPT_LENGTH + 2, (line) => {
    if (!isBlank(line) && stderrLines.push(line) > STDERR_LINES_KEPT) stderrLines.shift();
  });

  child.stdout?.setEncoding('utf8').on('data', (text: string) => {
    if (!closed) stdout.push(text);
    if (stdout.partial.length === MAX_REPLY_SIZE) fail(tooLarge());
  });
  child.stderr?.setEncoding('utf8').on('data', (text: string) => stderr.push(text));
  // A broken pipe means that the server has gone, and its exit says more.
  child.stdin?.on('error', () => {});
  child.on('error', (error) => fail(startFailure(error, launch, environment)));
  child.once('close', () => fail(exitFailure(child)));
  child.once('exit', () => setTimeout(() => fail(exitFailure(child)), DRAIN_MS).unref());

  return {
    transport,
    // Half a message that is still on its way is not stray.
    strayOutput: () => (stdout.partial.startsWith('{') ? strayLines : withPartial(strayLines, stdout)),
    stderr: () => withPartial(stderrLines, stderr).slice(-STDERR_LINES_KEPT),
  };
}
