import '@xyflow/react/style.css';
import './diagram.css';
import { Button, Group, Paper, Text, useComputedColorScheme } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import { IconLayoutGrid, IconPencil, IconTrash } from '@tabler/icons-react';
import {
  Background,
  Controls,
  MiniMap,
  type OnConnectEnd,
  Panel,
  ReactFlow,
  ReactFlowProvider,
  useReactFlow,
} from '@xyflow/react';
import {
  type DragEvent,
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  type Ref,
  useEffect,
  useImperativeHandle,
  useMemo,
  useRef,
  useState,
} from 'react';
import type { Point, Positions } from '~/engine/model/positions';
import { type BoxNode, BoxView, rowOf } from './box-node';
import { edgesOf, nodesOf, reconciled } from './flow';
import { FIELD_REACH, layOut } from './layout';
import { DRAGGED } from './palette';
import { type Box, ROW_HEIGHT, type Shapes, type Wire } from './shapes';
import { useFit } from './use-fit';
import type { Arrangement } from './use-positions';
import { type WireEdge, WireView } from './wire-edge';

export interface Editing {
  /** `row` is absent where a wire was dropped on a box's head. */
  onConnect(from: string, to: string, row?: string): void;
  onRemove(removed: Shapes): void;
  /** Gives the id of the box that the palette's item became. */
  onDrop(item: string): string | undefined;
}

export interface DiagramControls {
  /** Gives a field that is not there yet a free place in sight. */
  place(id: string): void;
}

export interface DiagramProps extends Partial<Arrangement> {
  label: string;
  shapes: Shapes;
  /** By default, that of its parent. */
  height?: number;
  /** Fields can be wired to rows. */
  takesValues?: boolean;
  editing?: Editing;
  onOpen?(shape: Box | Wire): void;
  /** One click opens a shape, where there is nothing else to select it for. */
  opensOnClick?: boolean;
  /** Shown while there is nothing to draw. */
  hint?: string;
  controls?: Ref<DiagramControls>;
  children?: ReactNode;
}

const NODE_TYPES = { box: BoxView };
const EDGE_TYPES = { wire: WireView };
const UNPLACED: Positions = {};
const FIT = { maxZoom: 1, padding: 0.12 };
/** Past this, what is out of sight is not drawn. */
const MANY_SHAPES = 150;
const NARROW = 1_000;

function Flow({
  label,
  shapes,
  takesValues = false,
  positions = UNPLACED,
  arrange,
  editing,
  onOpen,
  opensOnClick,
  hint,
  controls,
  room,
}: DiagramProps & { room: { width: number; height: number } }): ReactElement {
  const flow = useReactFlow<BoxNode, WireEdge>();
  const isNarrow = room.width > 0 && room.width < NARROW;
  const places = useMemo(() => layOut(shapes, positions, isNarrow), [shapes, positions, isNarrow]);
  const [nodes, setNodes] = useState(() => nodesOf(shapes, places, takesValues));
  const [edges, setEdges] = useState(() => edgesOf(shapes, places));
  useEffect(
    () => setNodes((shown) => reconciled(shown, nodesOf(shapes, places, takesValues))),
    [shapes, places, takesValues],
  );
  useEffect(() => setEdges((shown) => reconciled(shown, edgesOf(shapes, places))), [shapes, places]);

  useFit(shapes, places, positions, room);

  /** Pins every box where it is, so that none jumps when one is moved or added. */
  const pin = (moved?: Positions, gone: readonly Box[] = []): void => {
    const leftOut = new Set([...gone, ...shapes.boxes.filter(({ change }) => change === 'added')].map(({ id }) => id));
    const standing = [...places].flatMap(([id, { x, y, beside }]) =>
      beside || leftOut.has(id) ? [] : [[id, { x, y }]],
    );
    arrange?.({ ...Object.fromEntries(standing), ...moved }, moved !== undefined);
  };
  const pointOf = ({ position: { x, y }, parentId }: BoxNode): Point => {
    const origin = flow.getNode(parentId ?? '')?.position ?? { x: 0, y: 0 };
    return { x: Math.round(origin.x + x), y: Math.round(origin.y + y) };
  };
  const pinNodes = (moved: readonly BoxNode[], gone?: readonly Box[]): void =>
    pin(Object.fromEntries(moved.map((node) => [node.id, pointOf(node)])), gone);
  const selected: Shapes = {
    boxes: nodes.filter((node) => node.selected).map(({ data }) => data.box),
    wires: edges.flatMap(({ selected: isSelected, data }) => (isSelected && data?.wire) || []),
  };
  const [only, another] = [...selected.boxes, ...selected.wires];

  const frame = useRef<HTMLDivElement>(null);
  const remove = (removed: Shapes): void => {
    editing?.onRemove(removed);
    // A field whose wire goes stays where it is, to be wired again.
    const unwired = nodes.filter(
      ({ id, data }) => removed.wires.some(({ from }) => from === id) && !removed.boxes.includes(data.box),
    );
    pinNodes(unwired, removed.boxes);
    frame.current?.focus({ preventScroll: true });
  };
  const onKeyDown = ({ key, target }: KeyboardEvent): void => {
    const { id } = (target as HTMLElement).dataset;
    const [box, wire] = [shapes.boxes, shapes.wires].map((all) =>
      all.find((one) => one.id === id && one.change !== 'added'),
    ) as [Box?, Wire?];
    const focused = box ?? wire;
    if (key === 'Enter' && focused) onOpen?.(focused);
    if (!editing || !['Delete', 'Backspace'].includes(key)) return;
    const isSelected = [...selected.boxes, ...selected.wires].some((one) => one.id === id);
    if (focused && !isSelected) remove({ boxes: box ? [box] : [], wires: wire ? [wire] : [] });
    else if (only) remove(selected);
  };
  useImperativeHandle(controls, () => ({
    place(id) {
      const { left = 0, top = 0 } = frame.current?.getBoundingClientRect() ?? {};
      const { x, y } = flow.screenToFlowPosition({ x: left + 20, y: top + 70 });
      const spot = { x: Math.round(x), y: Math.round(y), width: FIELD_REACH, height: ROW_HEIGHT };
      while (flow.getIntersectingNodes(spot).length) spot.y += ROW_HEIGHT;
      if (!places.has(id)) pin({ [id]: { x: spot.x, y: spot.y } });
    },
  }));
  const drop = (event: DragEvent): void => {
    const id = editing?.onDrop(event.dataTransfer.getData(DRAGGED));
    const { x, y } = flow.screenToFlowPosition({ x: event.clientX, y: event.clientY });
    if (id) pin({ [id]: { x: Math.round(x - 60), y: Math.round(y - 14) } });
  };
  // A wire may end anywhere on a box or row, not only on its small handle.
  const connect: OnConnectEnd = (event, { fromNode, toNode, toHandle }) => {
    const { clientX, clientY } = 'changedTouches' in event ? (event.changedTouches[0] as Touch) : event;
    const under = document.elementFromPoint(clientX, clientY);
    const to = toNode?.id ?? under?.closest<HTMLElement>('.react-flow__node')?.dataset.id;
    // A wire to its own box must reach the other dot, or any slip of the hand would make one.
    if (!fromNode || !to || (to === fromNode.id && !toNode)) return;
    pin();
    editing?.onConnect(
      fromNode.id,
      to,
      toNode ? rowOf(toHandle?.id) : under?.closest<HTMLElement>('.shape-row')?.dataset.row,
    );
  };
  return (
    <ReactFlow<BoxNode, WireEdge>
      aria-label={label}
      forceColorMode={useComputedColorScheme()}
      className={editing ? undefined : 'diagram-fixed'}
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      onNodesChange={(changes) => setNodes((shown) => changes.applyTo(shown))}
      onEdgesChange={(changes) => setEdges((shown) => changes.applyTo(shown))}
      onNodeDragStop={(_, __, moved) => pinNodes(moved)}
      onConnectEnd={connect}
      onNodeClick={(_, { data }) => opensOnClick && onOpen?.(data.box)}
      onNodeDoubleClick={(_, { data }) => opensOnClick || onOpen?.(data.box)}
      onEdgeDoubleClick={(_, { data }) => data && !opensOnClick && onOpen?.(data.wire)}
      ref={frame}
      tabIndex={-1}
      onKeyDown={onKeyDown}
      onKeyUp={({ key }) => key.startsWith('Arrow') && only && pinNodes(nodes.filter((node) => node.selected))}
      onDragOver={(event) => editing && event.preventDefault()}
      onDrop={drop}
      deleteKeyCode={null}
      nodesConnectable={editing !== undefined}
      nodesDraggable={arrange !== undefined}
      edgesFocusable={!opensOnClick}
      connectOnClick={false}
      zoomOnDoubleClick={false}
      zoomOnScroll={arrange !== undefined}
      preventScrolling={arrange !== undefined}
      onlyRenderVisibleElements={nodes.length > MANY_SHAPES}
      minZoom={0.15}
      attributionPosition="bottom-center"
    >
      <Background />
      <Controls showInteractive={false} fitViewOptions={FIT} />
      {arrange && nodes.length > 0 && <MiniMap pannable zoomable style={{ width: 120, height: 80 }} />}
      {arrange && (
        <Panel position="bottom-center">
          <Group gap={6} mb="xs" wrap="nowrap">
            {only && !another && onOpen && only.kind !== 'field' && (
              <Button variant="default" leftSection={<IconPencil size={14} />} onClick={() => onOpen(only)}>
                Open
              </Button>
            )}
            {only && editing && (
              <Button variant="default" leftSection={<IconTrash size={14} />} onClick={() => remove(selected)}>
                Delete
              </Button>
            )}
          </Group>
        </Panel>
      )}
      {arrange && Object.keys(positions).length > 0 && (
        <Panel position="top-right">
          <Button variant="default" leftSection={<IconLayoutGrid size={14} />} onClick={() => arrange({})}>
            Arrange
          </Button>
        </Panel>
      )}
      {nodes.length === 0 && (
        <Text c="dimmed" className="diagram-hint">
          {hint}
        </Text>
      )}
    </ReactFlow>
  );
}

export function Diagram(props: DiagramProps): ReactElement {
  const { ref, ...room } = useElementSize();
  return (
    <Paper ref={ref} h={props.height} flex="1 1 auto" miw={0} pos="relative" style={{ overflow: 'hidden' }}>
      <ReactFlowProvider>
        <Flow {...props} room={room} />
      </ReactFlowProvider>
      <div className="diagram-corner">{props.children}</div>
    </Paper>
  );
}
