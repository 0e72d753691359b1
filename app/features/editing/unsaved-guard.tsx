import { Text } from '@mantine/core';
import { type ReactElement, useCallback } from 'react';
import { useBeforeUnload, useBlocker } from 'react-router';
import { Confirm } from '~/app/ui/confirm';
import type { Editable } from './use-editable';

/** Asks before unsaved edits are left behind. A navigation with `isSaved` in its state passes. */
export function UnsavedGuard({
  isDirty,
  abandon,
}: Pick<Editable<unknown>, 'isDirty' | 'abandon'>): ReactElement | null {
  const blocker = useBlocker(
    ({ currentLocation, nextLocation }) =>
      isDirty && currentLocation.pathname !== nextLocation.pathname && !nextLocation.state?.isSaved,
  );
  useBeforeUnload(useCallback((event) => isDirty && event.preventDefault(), [isDirty]));
  if (blocker.state !== 'blocked') return null;
  return (
    <Confirm
      title="Leave without saving?"
      action="Discard and leave"
      cancel="Stay"
      isDestructive
      onConfirm={() => {
        abandon();
        blocker.proceed();
      }}
      onCancel={blocker.reset}
    >
      <Text>Your edits on this page are not saved.</Text>
    </Confirm>
  );
}
