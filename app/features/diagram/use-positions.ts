import { useDebouncedCallback, useDidUpdate } from '@mantine/hooks';
import { notifyProblem, send } from '~/app/ui/commands';
import type { Positions } from '~/engine/model/positions';

export interface Arrangement {
  positions: Positions;
  /** It is a step to undo, unless it moves nothing that the person can see. */
  arrange(positions: Positions, isStep?: boolean): void;
}

const SETTLE_MS = 300;

/** Stores positions as they change, for the mapping or the ontology that `owner` names. */
export function useStoredPositions(positions: Positions, owner?: { mappingId?: string }): void {
  const store = useDebouncedCallback(
    (changed: Positions) => owner && send('savePositions', { ...owner, positions: changed }).catch(notifyProblem),
    { delay: SETTLE_MS, flushOnUnmount: true },
  );
  useDidUpdate(() => store(positions), [positions]);
}
