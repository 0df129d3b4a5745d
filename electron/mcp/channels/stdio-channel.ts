import type { Readable } from 'node:stream';
import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import { lazy } from '../../base/collections.ts';
import type { Environment } from '../../base/environment.ts';
import { LineSplitter } from '../../base/line-splitter.ts';
import { superviseGroup } from '../../base/processes/process-groups.ts';
import { excerptOf, MAX_EXCERPT_LENGTH, MAX_REPLY_SIZE, protocolFailure, tooLarge } from '../protocol/failures.ts';
import type { StdioLaunch } from '../protocol/listing.ts';
import type { Channel, Fail } from './channel.ts';
import { type Downloader, DownloadWatch } from './downloads.ts';
import { exitFailure, startFailure, startServer } from './server-process.ts';

const STRAY_LINES_KEPT = 5;
const STDERR_LINES_KEPT = 20;
/** In bytes, more than any text of an excerpt's length takes. */
const STDERR_LINE_SIZE = 4 * MAX_EXCERPT_LENGTH;
/** After an exit, how long to wait for the last output. A grandchild can hold the pipes open for ever. */
const DRAIN_MS = 200;
/** A server that asks without reading the answers must not fill Tare's memory. */
const MAX_UNREAD_SIZE = 2 ** 20;

function messageIn(line: string, deserialize: (line: string) => JSONRPCMessage): JSONRPCMessage | undefined {
  if (!line.trimStart().startsWith('{') || !line.includes('"jsonrpc"')) return undefined;
  try {
    return deserialize(line);
  } catch {
    return undefined;
  }
}

const isBlank = (line: string): boolean => line.trim() === '';

const withPartial = (lines: string[], partial: string): string[] =>
  (isBlank(partial) ? lines : [...lines, partial]).map((line) => excerptOf(line.trimEnd()));

/** One piece a turn of the event loop, so that a flood holds up neither a deadline nor another server. */
function readInTurns(stream: Readable | null, onChunk: (chunk: Buffer) => void): void {
  stream?.on('data', (chunk: Buffer) => {
    stream.pause();
    setImmediate(() => stream.resume());
    onChunk(chunk);
  });
}

/** Stands in for the SDK's stdio transport, which stops only its direct child and hides what it cannot parse. */
export function openStdio(
  launch: StdioLaunch,
  environment: Environment,
  fail: Fail,
  onDownload: (downloader: Downloader | undefined) => void,
): Channel {
  const child = startServer(launch, environment);
  const endGroup = superviseGroup(child, environment);
  const downloads = new DownloadWatch(child.pid, environment, onDownload);
  let closing: Promise<void> | undefined;
  let parse: ((line: string) => JSONRPCMessage | undefined) | undefined;

  const transport: Transport = {
    start: lazy(async (): Promise<void> => {
      // Loaded only now, while the server starts.
      const { deserializeMessage } = await import('@modelcontextprotocol/client');
      parse = (line): JSONRPCMessage | undefined => messageIn(line, deserializeMessage);
      readInTurns(child.stdout, (chunk) => {
        if (!closing) stdout.push(chunk);
        if (stdout.heldSize === MAX_REPLY_SIZE) fail(tooLarge());
      });
    }),
    async send(message): Promise<void> {
      // A request that began after the close would be waited on for ever.
      if (closing) throw new Error('The connection is closed.');
      const { stdin } = child;
      if (stdin && stdin.writableLength < MAX_UNREAD_SIZE) stdin.write(`${JSON.stringify(message)}\n`);
    },
    /** However often it is called, it resolves once the processes are gone. */
    close(): Promise<void> {
      if (closing) return closing;
      closing = endGroup().then(() => {
        child.stdout?.destroy();
        child.stderr?.destroy();
      });
      downloads.stop();
      transport.onclose?.();
      return closing;
    },
  };

  function deliver(message: JSONRPCMessage): void {
    downloads.stop();
    try {
      transport.onmessage?.(message);
    } catch (error) {
      // The SDK prints a reply that it did not expect, which overflows the stack if it is deep enough.
      fail(protocolFailure(error, 'being read'));
    }
  }

  const strayLines: string[] = [];
  const stdout = new LineSplitter((bytes) => {
    if (bytes.length === MAX_REPLY_SIZE) return fail(tooLarge());
    const line = String(bytes).trimEnd();
    const message = parse?.(line);
    if (message) deliver(message);
    else if (strayLines.length < STRAY_LINES_KEPT && !isBlank(line)) strayLines.push(excerptOf(line));
  }, MAX_REPLY_SIZE);
  const stderrLines: string[] = [];
  const stderr = new LineSplitter((bytes) => {
    const line = String(bytes).trimEnd();
    downloads.readStderr(line);
    if (!isBlank(line) && stderrLines.push(line) > STDERR_LINES_KEPT) stderrLines.shift();
  }, STDERR_LINE_SIZE);

  readInTurns(child.stderr, (chunk) => stderr.push(chunk));
  // A broken pipe means that the server has gone, and its exit says more.
  child.stdin?.on('error', () => {});
  child.on('error', (error) => fail(startFailure(error, launch, environment)));
  child.once('close', () => fail(exitFailure(child)));
  child.once('exit', () => setTimeout(() => fail(exitFailure(child)), DRAIN_MS).unref());

  return {
    transport,
    strayOutput(): string[] {
      const partial = String(stdout.partial);
      // Half a message that is still on its way is not stray.
      return partial.startsWith('{') ? strayLines : withPartial(strayLines, partial);
    },
    stderr: () => withPartial(stderrLines, String(stderr.partial)).slice(-STDERR_LINES_KEPT),
  };
}
