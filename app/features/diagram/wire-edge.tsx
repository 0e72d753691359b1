import { BaseEdge, type Edge, type EdgeProps, getSmoothStepPath, Position } from '@xyflow/react';
import { memo, type ReactElement } from 'react';
import { sum } from '~/engine/model/collections';
import type { Detour } from './layout';
import type { Wire } from './shapes';

/** `lane` counts the wires before it between the same two boxes. */
export type WireEdge = Edge<{ wire: Wire; lane: number; passesFields: boolean; detour?: Detour }, 'wire'>;

const LANE = 34;
const OVER_THE_TOP = 40;

function routeOf({
  sourceX,
  sourceY,
  targetX,
  targetY,
  data,
}: EdgeProps<WireEdge>): [path: string, labelX: number, labelY: number] {
  const lift = (data?.lane ?? 0) * LANE;
  const middle = (sourceX + targetX) / 2;
  const ends = { sourceX, sourceY, targetX, targetY, sourcePosition: Position.Right, targetPosition: Position.Left };
  if (targetX < sourceX && data?.wire.kind === 'link') {
    // One that leads backwards, or to its own box, passes just above where it ends.
    const centerY = targetY - OVER_THE_TOP - lift * 0.6;
    return [getSmoothStepPath({ ...ends, centerY, offset: 14, borderRadius: 10 })[0], middle, centerY];
  }
  if (data?.detour) {
    const { left, right, y } = data.detour;
    const [out, back] = [(sourceX + left) / 2, (right + targetX) / 2];
    const path = `M${sourceX} ${sourceY} C${out} ${sourceY} ${out} ${y} ${left} ${y} H${right} C${back} ${y} ${back} ${targetY} ${targetX} ${targetY}`;
    return [path, left + (right - left) * (data.lane ? (data.lane % 2 ? 0.95 : 0.05) : 0.5), y];
  }
  if (data?.wire.kind === 'link' && data.passesFields && lift === 0) {
    // It turns at once, and comes in level with the box's head, above the fields beside it.
    const centerX = Math.min(sourceX + 20, middle);
    return [getSmoothStepPath({ ...ends, centerX, offset: 8, borderRadius: 10 })[0], (centerX + targetX) / 2, targetY];
  }
  const reach = Math.max(Math.abs(targetX - sourceX) / 2, 24);
  const path = `M${sourceX} ${sourceY} C${sourceX + reach} ${sourceY - lift} ${targetX - reach} ${targetY - lift} ${targetX} ${targetY}`;
  // Labels of wires between the same two boxes stand at different points along them.
  const along = lift ? 0.5 + ((lift / LANE) % 2 ? 0.22 : -0.22) : 0.5;
  const at = (...points: number[]): number =>
    sum(points.map((point, index) => point * (index % 3 ? 3 : 1) * along ** index * (1 - along) ** (3 - index)));
  return [
    path,
    at(sourceX, sourceX + reach, targetX - reach, targetX),
    at(sourceY, sourceY - lift, targetY - lift, targetY),
  ];
}

export const WireView = memo((props: EdgeProps<WireEdge>): ReactElement => {
  const [path, labelX, labelY] = routeOf(props);
  const { label, note } = props.data?.wire ?? {};
  const lines = note && (
    <>
      <tspan x={0} dy="-0.3em">
        {label}
      </tspan>
      <tspan x={0} dy="1.25em">
        {note}
      </tspan>
    </>
  );
  return (
    <BaseEdge
      path={path}
      markerEnd={props.markerEnd}
      label={lines || label}
      labelX={labelX}
      labelY={labelY}
      labelBgPadding={[5, 3]}
      labelBgBorderRadius={4}
    />
  );
});
