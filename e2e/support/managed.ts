const { platform } = process;

/** Where in a scratch each client has its managed files on this system. */
export const MANAGED_IN = {
  claude: platform === 'linux' ? 'system/claude-code' : 'system/ClaudeCode',
  codex: platform === 'win32' ? 'system/OpenAI/Codex' : 'system/codex',
  gemini: platform === 'darwin' ? 'system/GeminiCli' : 'system/gemini-cli',
};
