// How the window was left. Nothing in it is worth an error, so what cannot be read has its default.
import path from 'node:path';
import * as z from 'zod/mini';
import { PAGE_IDS } from '../../shared/pages.ts';
import { readCache, writeCache } from '../files/own/own-files.ts';

export const DEFAULT_SIZE = { width: 1180, height: 860 };
export const MIN_SIZE = { width: 760, height: 520 };
const ZOOMS = [0.67, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2];
/** As much of the title bar as it takes to drag the window. */
const GRIP = { width: 120, height: 30 };

const rectangle = z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() });
const shape = z.object({
  version: z.literal(1),
  bounds: z.nullable(rectangle),
  maximized: z.boolean(),
  zoom: z.literal(ZOOMS),
  page: z.enum(PAGE_IDS),
});

type Rectangle = z.infer<typeof rectangle>;
export type WindowState = z.infer<typeof shape>;

const fileIn = (dataDir: string): string => path.join(dataDir, 'window.json');

export const readWindowState = (dataDir: string): WindowState =>
  shape.safeParse(readCache(fileIn(dataDir))).data ?? {
    version: 1,
    bounds: null,
    maximized: false,
    zoom: 1,
    page: 'autonomy',
  };

export const writeWindowState = (dataDir: string, state: WindowState): void => writeCache(fileIn(dataDir), state);

/** One step in or out. A step of 0 is the way back to the actual size. */
export const zoomAfter = (zoom: number, step: -1 | 0 | 1): number =>
  step === 0 ? 1 : (ZOOMS[ZOOMS.indexOf(zoom) + step] ?? zoom);

function holdsGrip(screen: Rectangle, { x, y, width }: Rectangle): boolean {
  const shared = Math.min(x + width, screen.x + screen.width) - Math.max(x, screen.x);
  return shared >= GRIP.width && y > screen.y - GRIP.height / 2 && y + GRIP.height <= screen.y + screen.height;
}

/** `screens` are work areas, the primary one first. With no position, the window opens in the middle of that. */
export function placeOn(screens: readonly Rectangle[], left: Rectangle | null): Partial<Rectangle> {
  const own = left && screens.find((screen) => holdsGrip(screen, left));
  const [wanted, room] = [left ?? DEFAULT_SIZE, own ?? screens[0] ?? DEFAULT_SIZE];
  const length = (side: 'width' | 'height'): number => Math.max(MIN_SIZE[side], Math.min(wanted[side], room[side]));
  return { ...(own && { x: left.x, y: left.y }), width: length('width'), height: length('height') };
}
