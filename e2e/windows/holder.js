// Runs under Wine. It keeps a file open, as a virus scanner does, until a command has been kept from replacing it.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const [file = '', appended = '', ...args] = process.argv.slice(2);
const descriptor = fs.openSync(file, 'a');
const child = spawn(process.execPath, args, { stdio: 'inherit' }).on('exit', (status) => process.exit(status));
// Tare gives the old file a second name just before it moves the new one.
while (!fs.readdirSync(path.dirname(file)).some((name) => name.endsWith('.old')) && child.exitCode === null)
  await sleep(5);
await sleep(500);
fs.writeSync(descriptor, appended);
fs.closeSync(descriptor);
