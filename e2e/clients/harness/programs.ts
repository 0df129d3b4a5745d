import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { brotliDecompressSync } from 'node:zlib';
import pinned from '../package.json' with { type: 'json' };

const platform = `${process.platform}-${process.arch}`;
const rustTarget = `${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-unknown-linux-musl`;

// OpenCode is pinned by its platforms' packages: its main ones also install 700 MB of builds for other systems.
export const PROGRAMS = {
  'claude-code': {
    client: 'claude-code',
    version: pinned.dependencies['@anthropic-ai/claude-code'],
    file: `@anthropic-ai/claude-code-${platform}/claude`,
  },
  'opencode-1': {
    client: 'opencode',
    version: pinned.optionalDependencies['opencode-linux-x64'],
    file: `opencode-${platform}/bin/opencode`,
  },
  'opencode-2': {
    client: 'opencode',
    version: pinned.optionalDependencies['@opencode/cli-linux-x64'],
    file: `@opencode/cli-${platform}/bin/opencode`,
  },
  codex: {
    client: 'codex',
    version: pinned.dependencies['@openai/codex'],
    file: `@openai/codex-${platform}/vendor/${rustTarget}/bin/codex`,
  },
  grok: {
    client: 'grok',
    version: pinned.dependencies['@xai-official/grok'],
    file: `@xai-official/grok-${platform}/bin/grok`,
  },
  gemini: {
    client: 'gemini',
    version: pinned.dependencies['@google/gemini-cli'],
    file: '@google/gemini-cli/bundle/gemini.js',
  },
};

export type Program = keyof typeof PROGRAMS;

/** Grok ships compressed, and its own install script would unpack it into the real home. */
function unpack(binary: string): void {
  const draft = `${binary}.${process.pid}`;
  fs.writeFileSync(draft, brotliDecompressSync(fs.readFileSync(`${binary}.br`)), { mode: 0o755 });
  fs.renameSync(draft, binary);
}

/** The program in the platform's own package, which needs no install script. */
export function binaryOf(program: Program): string {
  const binary = fileURLToPath(new URL(`../node_modules/${PROGRAMS[program].file}`, import.meta.url));
  if (!fs.existsSync(binary) && fs.existsSync(`${binary}.br`)) unpack(binary);
  if (fs.existsSync(binary)) return binary;
  throw new Error(`${binary} is missing. Run: node build/install.js e2e/clients`);
}
