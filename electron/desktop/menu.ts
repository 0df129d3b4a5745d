import { Menu } from 'electron';
import type { View } from '../../shared/ipc.ts';
import { type MenuActions, type MenuFacts, menuTemplate } from './menu-template.ts';

export type ShowMenu = (view: View | undefined, draftSize: number) => void;

/** A menu that is replaced closes, so that happens only when what it shows has changed. */
export function createMenu(platform: NodeJS.Platform, actions: MenuActions): ShowMenu {
  let shown = '';
  return (view, draftSize) => {
    const facts: MenuFacts = {
      // The demo's only project must not be opened with the real home.
      recentProjects: view && !view.demo ? view.recentProjects : [],
      demo: view?.demo ?? false,
      hasInventory: Boolean(view?.inventory),
      hasServers: view?.inventory?.servers.some((server) => server.starts) ?? false,
      hasDraft: draftSize > 0,
      canUndo: Boolean(view?.lastChange),
      canRedo: Boolean(view?.lastUndone),
    };
    if (JSON.stringify(facts) === shown) return;
    shown = JSON.stringify(facts);
    Menu.setApplicationMenu(Menu.buildFromTemplate(menuTemplate(platform, facts, actions)));
  };
}
