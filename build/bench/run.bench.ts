import fs from 'node:fs';
import path from 'node:path';
import { interleaved, type Lab, type Result } from './compare.ts';
import { configure, REFERENCE_SERVERS } from './reference-servers.ts';

const ROUNDS = 31;
const CHECK = ['check', '--budget', '10%'];
const OFF = ['everything', 'filesystem/write_file', 'filesystem/edit_file', 'memory/delete_entities', 'WebSearch'];
const AS_IS = { probed: false };

export function run(lab: Lab): Result[] {
  configure(lab, REFERENCE_SERVERS);
  // It ends at once, so that all of the time is Tare's.
  const client = lab.write('bin/claude', '#!/bin/sh\necho 2.1.358\n');
  fs.chmodSync(client, 0o755);
  lab.env.PATH += path.delimiter + path.dirname(client);
  lab.tare(['profile', 'save', 'lean', '--connect', '--off', ...OFF]);
  const { check, session } = interleaved(
    { check: () => lab.tare(CHECK, AS_IS), session: () => lab.tare(['run', 'lean', '--', 'claude'], AS_IS) },
    ROUNDS,
  );
  const row = { work: 'tare run, around a client that ends at once', baseline: 'tare check from the cache' };
  return [{ ...row, measured: session.ms, against: check.ms, unit: 'ms', target: 1.2 }];
}
