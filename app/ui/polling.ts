import { useEffect, useEffectEvent } from 'react';
import { useNavigation, useRevalidator } from 'react-router';
import type { JobState } from '~/services/jobs/job';

const POLL_MS = 300;

export const isUnderWay = ({ state }: { state: JobState }): boolean => state === 'queued' || state === 'running';

/** Shared, since a page may poll from several places, and a second reload would cancel the first. */
let isReloading = false;

/** Reloads the page's data for as long as a job is under way. A clock drives it, so no skipped render can stall it. */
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
