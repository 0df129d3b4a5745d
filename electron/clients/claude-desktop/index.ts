import type { Client } from '../kit/client.ts';
import type { ServerFile } from '../kit/documented/description.ts';
import { documentedClient } from '../kit/documented/index.ts';
import { configFile } from './config-file.ts';

export const claudeDesktop: Client = documentedClient({
  id: 'claude-desktop',
  title: 'Claude Desktop',
  files: (site): ServerFile[] => [{ scope: 'user', file: configFile(site), key: 'mcpServers' }],
  comments: 'rejected',
  placeholders: [],
  urlKeys: [],
  keys: [],
  startsIn: 'home',
  misquotesBatchFiles: true,
  inherits: [
    ...'HOME LOGNAME PATH SHELL TERM USER'.split(' '),
    ...'APPDATA HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROCESSOR_ARCHITECTURE PROGRAMFILES'.split(' '),
    ...'SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE'.split(' '),
  ],
  handshake: { clientInfo: { name: 'claude-ai', version: '0.1.0' }, capabilities: {} },
  otherName: 'local-agent-mode',
  loading: () => ({
    loading: 'eager',
    loadingNote: 'Counted as if Claude Desktop sent every definition every time. It can also load them on demand.',
  }),
  beforeWriting:
    'Claude Desktop can write over this file while it runs. It has to be quit, from the tray or menu bar too, before the change is made.',
  takesEffect:
    'Start Claude Desktop for this to hold. If it was running, quit it and check that the change is still there.',
  approvalNote: 'Tare cannot see what you switched or approved inside Claude Desktop, so every tool shows as Asks.',
});
