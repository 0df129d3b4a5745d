// A stdio server that lists what the JSON in its one argument says, valid or not.
// It loads no library, since the differential run starts it thousands of times.
import { createInterface } from 'node:readline';

const { tools, secondPage, cursor = 'second', resources, instructions } = JSON.parse(process.argv[2] ?? '{}');
const serverInfo = { name: 'listing', version: '1' };
const capabilities = { tools: {}, resources: resources && {} };

function answer(method, params) {
  if (method === 'tools/list' && params?.cursor === cursor) return { result: { tools: secondPage } };
  if (method === 'tools/list') return { result: { tools, nextCursor: secondPage && cursor } };
  if (method === 'resources/list' && resources) return { result: { resources } };
  if (method === 'ping') return { result: {} };
  if (method !== 'initialize') return { error: { code: -32601, message: 'Method not found' } };
  return { result: { protocolVersion: params.protocolVersion, capabilities, serverInfo, instructions } };
}

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer(method, params) }));
}
