import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { isObject } from '../../../base/json.ts';
import { type Call, FORMATS, type RequestBody } from './answers.ts';
import { readRequest } from './request.ts';

export interface MockModel {
  /** The origin, without `/v1`. */
  url: string;
  /** The requests of the turn that just ended: the prompt's, then one for each call. The script then starts over. */
  takeTurn(): RequestBody[];
  /** The conversation's requests so far. */
  peekTurn(): readonly RequestBody[];
  /** The script has been played to its end. For a client that does not end with its turn. */
  isTurnOver(): boolean;
  close(): void;
}

export interface SideRequests {
  /** Tells the conversation from side requests, such as one for a title. By default: it defines some tool. */
  isMain?(request: RequestBody): boolean;
  /** The model's answer to a side request. By default, one word. */
  sideAnswer?: string;
}

export interface Script extends SideRequests {
  /** One in each answer, until none is left. */
  calls?: readonly Call[];
}

const WORD = 'ok';

/** After this long with only side requests, the last of them is taken for a conversation with every tool off. */
const SIDE_ONLY_MS = 30_000;

async function bodyOf(request: http.IncomingMessage): Promise<RequestBody | undefined> {
  try {
    const bytes = await buffer(request);
    const body: unknown = JSON.parse(
      String(request.headers['content-encoding'] === 'gzip' ? gunzipSync(bytes) : bytes),
    );
    return isObject(body) ? body : undefined;
  } catch {
    return undefined;
  }
}

const definesTools = (body: RequestBody): boolean => readRequest(body).tools.length > 0;

/** A model on loopback that plays its script, then answers with one word, and keeps what it was sent. */
export async function startMockModel(script: Script = {}): Promise<MockModel> {
  const { calls = [], isMain = definesTools, sideAnswer = WORD } = script;
  const [main, side]: [RequestBody[], RequestBody[]] = [[], []];
  let [answers, answeredAt] = [0, 0];
  const server = http.createServer(async (request, response) => {
    const path = request.url?.split('?')[0] ?? '';
    const format = FORMATS.find(({ route }) => path.endsWith(route));
    const body = await bodyOf(request);
    if (!format || !body) return void response.writeHead(404).end();
    const said = isMain(body) ? { text: WORD, call: calls[main.length] } : { text: sideAnswer };
    ('call' in said ? main : side).push(body);
    answers += 1;
    answeredAt = Date.now();
    response.writeHead(200, { 'content-type': format.contentType });
    response.end(format.write({ id: String(answers), model: body.model, ...said }));
  });
  // A client that prefers WebSockets falls back to plain requests on this status.
  server.on('upgrade', (_request, socket) => {
    socket.on('error', () => {}).end('HTTP/1.1 426 Upgrade Required\r\nContent-Length: 0\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    takeTurn(): RequestBody[] {
      const [turn, others] = [main.splice(0), side.splice(0)];
      // With every tool off, the conversation looks like a side request, and comes last.
      return turn.length > 0 ? turn : others.slice(-1);
    },
    peekTurn: () => main,
    isTurnOver: () =>
      main.length > calls.length || (main.length === 0 && side.length > 0 && Date.now() - answeredAt > SIDE_ONLY_MS),
    close(): void {
      server.close();
      server.closeAllConnections();
    },
  };
}
