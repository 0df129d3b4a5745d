import './bridge.ts';
import '@fontsource-variable/inter/index.css';
import '@fontsource-variable/jetbrains-mono/index.css';
import './shell/fonts.css';
import './styles/theme.css';
import './styles/layout.css';
import './styles/controls.css';
import './styles/surfaces.css';
import './styles/overlays.css';
import { StrictMode } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { oneActionPerDoubleClick } from './parts/double-click.ts';
import { App } from './shell/app.tsx';
import { obey } from './shell/commands.ts';
import { loadLater } from './shell/later.ts';
import { followPage } from './state/desktop.ts';
import { loadView } from './state/engine.ts';
import { keepDrafts } from './state/kept-drafts.ts';
import { followDraft } from './state/reviewing.ts';
import { receiveView, useStore } from './state/store.ts';

const FONTS = ['Inter Latin', 'JetBrains Mono Latin'];
/** Time for the first figures to reach the screen, and less than a person needs to react to them. */
const FIRST_PAINT_MS = 250;

const root = document.getElementById('root');
if (!root) throw new Error('index.html has no #root element.');

// Laying the page out in a stand-in font first would take longer than the fonts do.
root.hidden = true;
void Promise.allSettled(FONTS.map((family) => document.fonts.load(`1em "${family}"`))).then(() => {
  root.hidden = false;
});

followPage();
followDraft();
keepDrafts();
oneActionPerDoubleClick();
window.tare.onView(receiveView);
window.tare.onCommand(obey);
if (useStore.getState().page !== 'autonomy') void loadLater();

// At once, so that Chromium keeps the code that drawing has compiled.
flushSync(() =>
  createRoot(root).render(
    <StrictMode>
      <App />
    </StrictMode>,
  ),
);
window.setTimeout(() => Promise.all([loadLater(), loadView()]), FIRST_PAINT_MS);
