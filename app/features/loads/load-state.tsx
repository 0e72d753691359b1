import { Badge } from '@mantine/core';
import { type ReactElement, useEffect, useEffectEvent } from 'react';
import { useNavigation, useRevalidator } from 'react-router';
import type { LoadRow, VersionRow } from '~/services/loads/browse-loads';

const POLL_MS = 300;

const STATES: Record<LoadRow['state'], { label: string; color: string }> = {
  queued: { label: 'Waiting', color: 'gray' },
  running: { label: 'Running', color: 'indigo' },
  done: { label: 'Nothing new', color: 'gray' },
  failed: { label: 'Stopped', color: 'red' },
  cancelled: { label: 'Cancelled', color: 'gray' },
};

export const isUnderWay = ({ state }: Pick<LoadRow, 'state'>): boolean => state === 'queued' || state === 'running';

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

/** Shared, since a page may poll from several places, and a second reload would cancel the first. */
let isReloading = false;

/** Reloads the page's data for as long as a load is under way. A clock drives it, so no skipped render can stall it. */
export function usePolling(isOn: boolean): void {
  const { revalidate, state } = useRevalidator();
  const navigation = useNavigation();
  const poll = useEffectEvent(async () => {
    // A reload would start a pending navigation, or another reload, all over again.
    if (isReloading || state !== 'idle' || navigation.state !== 'idle') return;
    isReloading = true;
    try {
      await revalidate();
    } finally {
      isReloading = false;
    }
  });
  useEffect(() => {
    if (!isOn) return;
    const clock = setInterval(poll, POLL_MS);
    return () => clearInterval(clock);
  }, [isOn]);
}
