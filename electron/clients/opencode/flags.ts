import { Flags, type FlagTable } from '../kit/config/flags.ts';

const FLAGS: FlagTable = {
  valued:
    `agent attach command completions cors dir file format hostname log-level mdns-domain model password port prompt
    replay-limit server session title username variant`.split(/\s+/),
  letters: { m: 'model', c: 'continue', s: 'session', f: 'file', p: 'password', u: 'username' },
};

export const flagsIn = (args: readonly string[]): Flags => new Flags(args, FLAGS);
