import { Skeleton } from '@mantine/core';
import { useMounted } from '@mantine/hooks';
import { type ReactElement, type ReactNode, Suspense } from 'react';

/** For a part that is fetched only where it shows, and drawn only in the browser. */
export function OnDemand({ height, children }: { height: number; children: ReactNode }): ReactElement {
  const placeholder = <Skeleton h={height} />;
  return useMounted() ? <Suspense fallback={placeholder}>{children}</Suspense> : placeholder;
}
