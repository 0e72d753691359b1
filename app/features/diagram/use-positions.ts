import { useDebouncedCallback } from '@mantine/hooks';
import { useState } from 'react';
import { notifyProblem, send } from '~/app/ui/commands';
import type { Positions } from '~/engine/model/positions';

export interface Arrangement {
  positions: Positions;
  arrange(positions: Positions): void;
}

const SETTLE_MS = 300;

/** Positions that are stored as they change, for the mapping or the ontology that `storedFor` names. */
export function usePositions(initial: Positions, storedFor?: { mappingId?: string }): Arrangement {
  const [positions, setPositions] = useState(initial);
  const store = useDebouncedCallback(
    (changed: Positions) =>
      storedFor && send('savePositions', { ...storedFor, positions: changed }).catch(notifyProblem),
    { delay: SETTLE_MS, flushOnUnmount: true },
  );
  return {
    positions,
    arrange(changed) {
      setPositions(changed);
      store(changed);
    },
  };
}
