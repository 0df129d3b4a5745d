import type { ReactNode } from 'react';
import { formatCount } from '../../../shared/inventory/format.ts';
import { Tag } from '../../parts/controls.tsx';
import { useProjects } from '../../state/projects.ts';

export function ProjectsTag(): ReactNode {
  const count = useProjects()?.length;
  return count ? <Tag>{formatCount(count)}</Tag> : null;
}
