// The page has a scheme of its own: under file:, the policy's 'self' would be the whole disk.
import fs from 'node:fs/promises';
import path from 'node:path';
import { protocol, type Session, type WebContents } from 'electron';
import type { PageId } from '../../shared/pages.ts';

const SCHEME = 'tare';
const ROOT_URL = `${SCHEME}://window/`;
export const pageUrl = (page: PageId): string => `${ROOT_URL}index.html#${page}`;

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

/** Chromium refuses these unless they are named. It knows a font by its bytes. */
const TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };

export const isOwnUrl = (url: string): boolean => url.startsWith(ROOT_URL);

/** Electron takes this only before it is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

export function servePage(session: Session, folder: string): void {
  session.protocol.handle(SCHEME, async ({ url }) => {
    const file = path.join(folder, new URL(url).pathname);
    if (!file.startsWith(folder + path.sep)) return Response.error();
    const type = TYPES[path.extname(file)] ?? 'application/octet-stream';
    return new Response(await fs.readFile(file), {
      headers: { 'Content-Type': type, 'Content-Security-Policy': POLICY },
    });
  });
}

/** Leaves the page nowhere to go, nothing to open and nothing to ask for. */
export function lockDown(page: WebContents): void {
  page.on('will-frame-navigate', (event) => event.preventDefault());
  page.on('will-attach-webview', (event) => event.preventDefault());
  page.setWindowOpenHandler(() => ({ action: 'deny' }));
  const { session } = page;
  session.setPermissionRequestHandler((_page, _permission, answer) => answer(false));
  session.setPermissionCheckHandler(() => false);
  session.on('will-download', (event) => event.preventDefault());
  session.webRequest.onBeforeRequest({ urls: ['<all_urls>'], excludeUrls: [`${ROOT_URL}*`] }, ({ url }, answer) =>
    answer({ cancel: !isOwnUrl(url) }),
  );
  // The spell checker would fetch its dictionaries from the network.
  session.setSpellCheckerEnabled(false);
  session.setSpellCheckerLanguages([]);
}
