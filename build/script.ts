import { messageOf } from '../electron/base/errors.ts';

/** Runs the body of an npm script. It may give an exit status; a failure is printed without its stack. */
export async function runScript(body: (args: string[]) => Promise<number> | Promise<void>): Promise<void> {
  try {
    process.exitCode = (await body(process.argv.slice(2))) ?? 0;
  } catch (error) {
    console.error(messageOf(error));
    process.exitCode = 1;
  }
}
