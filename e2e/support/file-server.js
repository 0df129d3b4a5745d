// A stdio server that lists the tools in a JSON file, so that a test can update it. {NAME} in the path is that variable.
import fs from 'node:fs';

process.argv[2] = fs.readFileSync(
  process.argv[2].replace(/\{(\w+)\}/, (_, name) => process.env[name]),
  'utf8',
);
await import('../clients/listing-server.js');
