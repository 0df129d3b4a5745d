export type ErrorCode =
  'usage' | 'unknown-name' | 'refused' | 'stale' | 'locked' | 'write-failed' | 'unmeasured' | 'unexpected';

/** An expected failure. Its message names the file, the cause and the next step. */
export class TareError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The code of a failed system call, such as ENOENT. */
export function systemCodeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

type Explanation = readonly [cause: string, next: string];

const FORBIDDEN: Explanation = ['permission is denied', 'Mend the permissions of the file and its folder'];
const NO_HANDLES: Explanation = ['too many files are open', 'Close some programs'];
const EXPLANATIONS: Readonly<Record<string, Explanation>> = {
  ENOSPC: ['the disk is full', 'Free some space'],
  EDQUOT: ['your disk quota is used up', 'Free some space'],
  EFBIG: ['the file would be larger than the system allows', 'Raise that limit'],
  EROFS: ['the disk is read-only', 'Make it writable'],
  EACCES: FORBIDDEN,
  EPERM: FORBIDDEN,
  ENOENT: ['it is not there, or its folder is not', 'Check the path'],
  ENOTDIR: ['a part of its path is a file, not a folder', 'Move that file away'],
  EEXIST: ['something else has that name', 'Move that away'],
  EISDIR: ['it is a folder, not a file', 'Move that folder away'],
  ELOOP: ['its symbolic links lead in a circle', 'Mend the links'],
  EBUSY: ['it is in use, or mounted on its own', 'Close what holds it'],
  EIO: ['the disk or the terminal does not answer', 'Check it'],
  EMFILE: NO_HANDLES,
  ENFILE: NO_HANDLES,
};

export function explanationOf(error: unknown): Explanation {
  const code = systemCodeOf(error) ?? '';
  const [cause, next] = EXPLANATIONS[code] ?? [];
  return cause && next ? [`${cause} (${code})`, next] : [messageOf(error), 'Mend that'];
}

/** `outcome` says what has become of the rest of the work. */
export function writeFailure(file: string, error: unknown, outcome = 'No file was changed.'): TareError {
  if (error instanceof TareError) return error;
  const [cause, next] = explanationOf(error);
  return new TareError('write-failed', `Could not write ${file}: ${cause}. ${outcome} ${next}, and try again.`);
}

/** What a person is told of any failure, foreseen or not. */
export function sentenceOf(error: unknown): string {
  if (error instanceof TareError) return error.message;
  if (error instanceof Error && 'syscall' in error) {
    const [cause, next] = explanationOf(error);
    return `Could not use ${'path' in error ? error.path : 'a file'}: ${cause}. ${next}, and try again.`;
  }
  // The language's own errors and most libraries' are fragments.
  if (/^[A-Z].*\.$/.test(messageOf(error))) return messageOf(error);
  return `Tare met a fault of its own (${messageOf(error).split('\n', 1)[0]}). Try again, and report it if it comes back.`;
}
