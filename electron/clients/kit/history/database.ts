import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import { signatureOfStats } from './records.ts';

const BUSY_WAIT_MS = 200;

/** Another program's SQLite database in WAL mode, read in place. */
export interface Database {
  /** `rest` is the query from `from` on. Each row is an array of its columns. */
  select<Row extends unknown[]>(columns: string, rest: string): Row[];
  /** Throws if the rows so far may have been read while they were being overwritten. */
  assertSteady(): void;
  close(): void;
}

export const quoted = (text: string): string => `'${text.replaceAll("'", "''")}'`;

export async function openDatabase(file: string): Promise<Database> {
  const signature = signatureOfStats(fs.statSync(file));
  const { DatabaseSync } = await import('@photostructure/sqlite');
  // With no log beside it, nobody has it open. Even a read-only connection would create one, and leave it there.
  const idle = !fs.existsSync(`${fs.realpathSync(file)}-wal`);
  const location = pathToFileURL(file);
  location.search = idle ? 'immutable=1' : 'mode=ro';
  const database = new DatabaseSync(location, { readOnly: true, timeout: BUSY_WAIT_MS });
  // Rows come out through a function, since a prepared statement cannot be finalized. It would keep
  // the database open and locked until it is garbage collected, whatever `close` says.
  let rows: unknown[][] = [];
  database.function('take', { varargs: true }, (...row: unknown[]) => rows.push(row));
  return {
    select<Row extends unknown[]>(columns: string, rest: string): Row[] {
      rows = [];
      database.exec(`select take(${columns}) ${rest}`);
      return rows as Row[];
    },
    assertSteady(): void {
      // An immutable connection takes no locks.
      if (idle && signatureOfStats(fs.statSync(file)) !== signature) throw new Error('it changed meanwhile; try again');
    },
    close: () => database.close(),
  };
}
