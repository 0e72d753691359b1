import { useReactFlow } from '@xyflow/react';
import { useEffect, useRef } from 'react';
import type { Positions } from '~/engine/model/positions';
import { boundsOf, type Place } from './layout';
import type { Shapes } from './shapes';

const MARGIN = { x: 28, y: 60 };
/** What is too large to read at this is shown from its top left. */
const LEAST_ZOOM = 0.6;

/** Brings everything into sight at first, when the room changes, and when a box turns up that nobody has placed. */
export function useFit(
  shapes: Shapes,
  places: Map<string, Place>,
  positions: Positions,
  { width, height }: { width: number; height: number },
): void {
  const flow = useReactFlow();
  const unplaced = shapes.boxes.filter(({ id }) => !positions[id] && !places.get(id)?.beside).length;
  const before = useRef({ unplaced: 0, width: 0 });
  // biome-ignore lint/correctness/useExhaustiveDependencies: any other change leaves the view as the person has it
  useEffect(() => {
    const isFirst = before.current.width === 0;
    const isDue = unplaced > before.current.unplaced || Math.abs(width - before.current.width) > MARGIN.x;
    if (!flow.viewportInitialized) return;
    before.current = { unplaced, width };
    if (!isDue || width === 0 || shapes.boxes.length === 0) return;
    const bounds = boundsOf(shapes, places);
    const [across, down] = [(width - 2 * MARGIN.x) / bounds.width, (height - 2 * MARGIN.y) / bounds.height];
    const zoom = Math.min(Math.max(across, LEAST_ZOOM), Math.max(down, LEAST_ZOOM), 1);
    const x = Math.max((width - bounds.width * zoom) / 2, MARGIN.x / 4) - bounds.x * zoom;
    const y = Math.max((height - bounds.height * zoom) / 2, MARGIN.y) - bounds.y * zoom;
    flow.setViewport({ x, y, zoom }, { duration: isFirst ? 0 : 200, interpolate: 'linear' });
  }, [unplaced, width, flow.viewportInitialized]);
}
