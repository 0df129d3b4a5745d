import type { Problem } from '../../shared/inventory.ts';

/** Windows PowerShell writes UTF-16 by default. `effect` is what the client does about it. */
export function wrongEncoding(kind: Problem['kind'], file: string, effect: string): Problem {
  return { kind, file, message: `This file is saved as UTF-16. ${effect} Save it as UTF-8 to bring it back.` };
}
