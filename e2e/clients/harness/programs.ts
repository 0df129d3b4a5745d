import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import pinned from '../package.json' with { type: 'json' };
import { runClaudeCode } from './claude-code.ts';
import { runOpenCode1, runOpenCode2 } from './opencode.ts';

const platform = `${process.platform}-${process.arch}`;

export const PROGRAMS = {
  'claude-code': {
    client: 'claude-code',
    version: pinned.dependencies['@anthropic-ai/claude-code'],
    file: `@anthropic-ai/claude-code-${platform}/claude`,
    run: runClaudeCode,
  },
  'opencode-1': {
    client: 'opencode',
    version: pinned.dependencies['opencode-ai'],
    file: `opencode-${platform}/bin/opencode`,
    run: runOpenCode1,
  },
  'opencode-2': {
    client: 'opencode',
    version: pinned.dependencies['@opencode/cli'],
    file: `@opencode/cli-${platform}/bin/opencode`,
    run: runOpenCode2,
  },
};

export type Program = keyof typeof PROGRAMS;

/** The binary in the platform's own package, which needs no install script. */
export function binaryOf(program: Program): string {
  const binary = fileURLToPath(new URL(`../node_modules/${PROGRAMS[program].file}`, import.meta.url));
  if (fs.existsSync(binary)) return binary;
  throw new Error(`${binary} is missing. Run: npm ci --ignore-scripts --prefix e2e/clients`);
}
