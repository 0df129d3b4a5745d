export type ErrorCode =
  'usage' | 'unknown-name' | 'refused' | 'stale' | 'locked' | 'write-failed' | 'unmeasured' | 'unexpected';

/** An expected failure. Its message names the file, the cause and the next step. */
export class TareError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The code of a failed system call, such as ENOENT. */
export function systemCodeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
