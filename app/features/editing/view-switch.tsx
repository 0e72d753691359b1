import { SegmentedControl } from '@mantine/core';
import type { ReactElement } from 'react';
import { useQuery } from '~/app/ui/page-data';

export const useShowsDiagram = (): boolean => useQuery()[0].get('view') === 'canvas';

/** Switches a page between its form or list, and its picture. */
export function ViewSwitch({ plain = 'Form', label }: { plain?: string; label: string }): ReactElement {
  const [query, setQuery] = useQuery();
  return (
    <SegmentedControl
      size="xs"
      aria-label="View"
      data={[
        { value: '', label: plain },
        { value: 'canvas', label },
      ]}
      value={query.get('view') === 'canvas' ? 'canvas' : ''}
      onChange={(view) => setQuery({ view }, true)}
    />
  );
}
