// A stdio server that announces two more tools half a second after its first list.
import { createInterface } from 'node:readline';

const names = ['early'];
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));

function grow() {
  names.push('late', 'later');
  send({ method: 'notifications/tools/list_changed' });
}

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  if (method === 'initialize') {
    const serverInfo = { name: 'late', version: '1' };
    const capabilities = { tools: { listChanged: true } };
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities, serverInfo } });
  } else if (method === 'tools/list') {
    send({
      id,
      result: { tools: names.map((name) => ({ name, description: name, inputSchema: { type: 'object' } })) },
    });
    if (names.length === 1) setTimeout(grow, 500);
  } else if (id !== undefined) send({ id, error: { code: -32601, message: 'Method not found' } });
}
