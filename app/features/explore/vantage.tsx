import { Alert, Anchor, CloseButton, TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { type ReactElement, useEffect, useState } from 'react';
import { Link } from 'react-router';
import { useQuery } from '~/app/ui/page-data';
import type { GraphOverview } from '~/services/loads/explore';
import { VERSION_STATES } from '../loads/load-state';
import { type Vantage, vantageIn } from './links';

export const useVantage = (): Vantage => vantageIn(useQuery()[0]);

/** A box whose date is the URL's `asOf`. */
export function AsOf(): ReactElement {
  const [query, setQuery] = useQuery();
  const inUrl = query.get('asOf') ?? '';
  const [day, setDay] = useState(inUrl);
  useEffect(() => setDay(inUrl), [inUrl]);
  const go = useDebouncedCallback((asOf: string) => setQuery({ asOf, page: undefined }, true), 300);
  const choose = (next: string): void => {
    setDay(next);
    // A year passes through 0002 and 0020 while it is typed.
    if (!next.startsWith('0')) go(next);
  };
  return (
    <TextInput
      type="date"
      aria-label="As of"
      max="9999-12-31"
      leftSection="As of"
      leftSectionWidth={48}
      rightSection={day && <CloseButton size="sm" aria-label="Back to now" onClick={() => choose('')} />}
      value={day}
      onChange={({ target }) => choose(target.value)}
    />
  );
}

export function NotCurrent({
  version,
  state,
  loadId,
}: Pick<GraphOverview, 'version' | 'state' | 'loadId'>): ReactElement | null {
  if (state === 'current') return null;
  return (
    <Alert color="yellow" p="xs" role="status">
      This is{' '}
      <Anchor component={Link} to={`/loads/${loadId}`}>
        version {version}
      </Anchor>{' '}
      ({VERSION_STATES[state].label.toLowerCase()}), not{' '}
      <Anchor component={Link} to="/explore">
        the current graph
      </Anchor>
      .
    </Alert>
  );
}
