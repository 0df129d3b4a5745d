import fs from 'node:fs';
import path from 'node:path';
import type { Reporter, TestCase, TestError, TestResult } from '@playwright/test/reporter';
import { REPOSITORY } from './prebuilt.ts';

export const WINDOW_FAILURES = path.join(REPOSITORY, 'test-results', 'failures.txt');

function keep(where: string, { stack, message, value }: TestError): void {
  fs.mkdirSync(path.dirname(WINDOW_FAILURES), { recursive: true });
  fs.appendFileSync(WINDOW_FAILURES, `\nFailed: ${where}\n${stack ?? message ?? value}\n`);
}

/** Keeps Playwright's failures in a file, since Vitest runs beside it and ends later, and its output buries them. */
export default class FailureReporter implements Reporter {
  onTestEnd(test: TestCase, { errors }: TestResult): void {
    for (const error of errors) keep(`${path.basename(test.location.file)} › ${test.title}`, error);
  }

  onError(error: TestError): void {
    keep('Playwright, outside any test', error);
  }
}
