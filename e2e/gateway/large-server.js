// A server whose `echo` gives 20 MB, which the SDK's would round. It is on stdio, or with `http` on a port of loopback.
import http from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { largeResult } from './large-result.js';

const results = {
  initialize:
    '{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"large","version":"1"}}',
  'tools/list': JSON.stringify({ tools: ['echo', 'small'].map((name) => ({ name, inputSchema: { type: 'object' } })) }),
  echo: Buffer.from(largeResult()),
  small: '{"content":[]}',
};

function answer(line, stream, before, after) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  stream.cork();
  for (const part of [`${before}{"jsonrpc":"2.0","id":${id},"result":`, results[params?.name ?? method], `}${after}`]) {
    stream.write(part);
  }
  stream.uncork();
}

if (process.argv[2] !== 'http')
  createInterface(process.stdin).on('line', (line) => answer(line, process.stdout, '', '\n'));
else {
  const EVENTS = { 'content-type': 'text/event-stream' };
  let events;
  const site = http.createServer(async (request, response) => {
    const route = `${request.method} ${request.url}`;
    const body = await text(request);
    if (route === 'GET /sse') {
      events = response.writeHead(200, EVENTS);
      return events.write('event: endpoint\ndata: /messages\n\n');
    }
    if (route === 'POST /messages') answer(body, events, 'data: ', '\n\n');
    if (!/^POST \/(json|events|messages)$/.test(route)) response.writeHead(405);
    else if (route === 'POST /messages' || !('id' in JSON.parse(body))) response.writeHead(202);
    else if (route === 'POST /events') answer(body, response.writeHead(200, EVENTS), 'data: ', '\n\n');
    else answer(body, response.writeHead(200, { 'content-type': 'application/json' }), '', '');
    response.end();
  });
  process.on('disconnect', () => process.exit());
  site.listen(0, '127.0.0.1', () => process.send(site.address()));
}
