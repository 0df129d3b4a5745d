// A stdio server that lists what the JSON in its one argument says, valid or not.
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const { tools, instructions } = JSON.parse(process.argv[2] ?? '{}');
const server = new Server({ name: 'listing', version: '1' }, { capabilities: { tools: {} }, instructions });
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
await server.connect(new StdioServerTransport());
