// Runs under Wine. It starts an entry as a client does, calls one tool, and prints the tools' names and the result.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const { entry, call } = JSON.parse(String(process.argv[2]));
const client = new Client({ name: 'claude-code', version: '2.1.358' });
await client.connect(new StdioClientTransport(entry));
const { tools } = await client.listTools();
console.log(JSON.stringify({ names: tools.map(({ name }) => name), result: await client.callTool(call) }));
await client.close();
