import type { Operations, Reply } from '../../../shared/ipc.ts';
import type { SessionParts } from './session-parts.ts';

export type SyncOperations = Operations<'reviewSync' | 'applySync'>;

const syncing = (): Promise<typeof import('../../features/budget/sync.ts')> => import('../../features/budget/sync.ts');

export function syncOperations({ engine, current, jobs }: SessionParts): SyncOperations {
  return {
    async reviewSync({ wish, connect }): Promise<Reply<'reviewSync'>> {
      const signal = jobs.start('reviewSync');
      const { project } = (await current()).target;
      return (await syncing()).reviewSync(engine(), { ...wish, project, connect: connect ? { signal } : undefined });
    },
    async applySync({ wish, reviewId }): Promise<boolean> {
      const { project } = (await current()).target;
      return (await (await syncing()).applySync(engine(), { ...wish, project }, reviewId)).accepted;
    },
  };
}
