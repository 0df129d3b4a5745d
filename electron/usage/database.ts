import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import { signatureOfStats } from './records.ts';

const BUSY_WAIT_MS = 200;

/** Another program's SQLite database in WAL mode, read in place. */
export interface Database {
  rows<Row>(sql: string, ...values: (string | number)[]): Iterable<Row>;
  /** Throws if the rows so far may have been read while they were being overwritten. */
  assertSteady(): void;
  close(): void;
}

export async function openDatabase(file: string): Promise<Database> {
  const signature = signatureOfStats(fs.statSync(file));
  const { DatabaseSync } = await import('@photostructure/sqlite');
  // With no log beside it, nobody has it open. Even a read-only connection would create one, and leave it there.
  const idle = !fs.existsSync(`${fs.realpathSync(file)}-wal`);
  const location = pathToFileURL(file);
  location.search = idle ? 'immutable=1' : 'mode=ro';
  const database = new DatabaseSync(location, { readOnly: true, timeout: BUSY_WAIT_MS });
  const statements = new Map<string, ReturnType<typeof database.prepare>>();
  return {
    rows<Row>(sql: string, ...values: (string | number)[]): Iterable<Row> {
      const statement = statements.get(sql) ?? database.prepare(sql);
      statements.set(sql, statement);
      return statement.iterate(...values);
    },
    assertSteady(): void {
      // An immutable connection takes no locks.
      if (idle && signatureOfStats(fs.statSync(file)) !== signature) throw new Error('it changed meanwhile; try again');
    },
    close: () => database.close(),
  };
}
