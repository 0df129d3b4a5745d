import { messageOf } from '../electron/base/errors.ts';

/** Runs the body of an npm script. It gives the exit status; a failure is printed without its stack. */
export async function runScript(body: (args: string[]) => Promise<number>): Promise<void> {
  try {
    process.exitCode = await body(process.argv.slice(2));
  } catch (error) {
    console.error(messageOf(error));
    process.exitCode = 1;
  }
}
