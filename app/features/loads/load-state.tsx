import { Badge } from '@mantine/core';
import type { ReactElement } from 'react';
import type { LoadRow, VersionRow } from '~/services/loads/browse-loads';

const STATES: Record<LoadRow['state'], { label: string; color: string }> = {
  queued: { label: 'Waiting', color: 'gray' },
  running: { label: 'Running', color: 'indigo' },
  done: { label: 'Nothing new', color: 'gray' },
  failed: { label: 'Stopped', color: 'red' },
  cancelled: { label: 'Cancelled', color: 'gray' },
};

export const VERSION_STATES: Record<VersionRow['state'], { label: string; color: string }> = {
  current: { label: 'Current', color: 'green' },
  earlier: { label: 'Earlier', color: 'gray' },
  trial: { label: 'Trial', color: 'indigo' },
  held: { label: 'Held', color: 'orange' },
  outdated: { label: 'Outdated', color: 'gray' },
  rolled_back: { label: 'Rolled back', color: 'gray' },
  discarded: { label: 'Discarded', color: 'gray' },
};

export function LoadState({ state, version, failure }: LoadRow): ReactElement {
  if (failure?.question) return <Badge color="yellow">Needs an answer</Badge>;
  const { label, color } = version ? VERSION_STATES[version.state] : STATES[state];
  return <Badge color={color}>{version?.isCleanedUp ? 'Cleaned up' : label}</Badge>;
}
