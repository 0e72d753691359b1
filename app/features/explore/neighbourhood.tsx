import { Button, Text } from '@mantine/core';
import { type ReactElement, useMemo, useState } from 'react';
import { Link } from 'react-router';
import { notifyProblem, send } from '~/app/ui/commands';
import { useQuery } from '~/app/ui/page-data';
import { type Picture, type PicturedNode, pictured } from '~/engine/model/picture';
import { formatCount } from '~/engine/model/wording';
import type { Neighbours } from '~/engine/query/graph';
import { Diagram } from '../diagram/diagram';
import { shapesOfPicture } from '../diagram/picture-shapes';
import type { Box, Shapes, Wire } from '../diagram/shapes';
import { nodeLink, vantageIn, viewpointIn } from './links';

/** Some of one node's edges of one relationship and direction. */
interface Branch extends Neighbours {
  id: string;
  near: PicturedNode;
}

const AT_FIRST = 5;
const MOST_NODES = 200;

const branchesOf = (near: PicturedNode, groups: readonly Neighbours[]): Branch[] =>
  groups.map((group) => ({
    ...group,
    near,
    id: `${near.id} ${group.direction} ${encodeURIComponent(group.relationship)}`,
    rows: group.rows.slice(0, AT_FIRST),
  }));

const endsOf = ({ direction, near }: Branch, far: string): { from: string; to: string } =>
  direction === 'out' ? { from: near.id, to: far } : { from: far, to: near.id };

function pictureOf(centre: PicturedNode, branches: readonly Branch[]): Picture {
  const reached = branches.flatMap((branch) =>
    branch.rows.map(({ key, label }) => ({ branch, node: pictured(branch.entity, key, label) })),
  );
  return {
    nodes: [...new Map([centre, ...reached.map(({ node }) => node)].map((node) => [node.id, node])).values()],
    edges: reached.map(({ branch, node }) => ({ relationship: branch.relationship, ...endsOf(branch, node.id) })),
  };
}

function withRest({ boxes, wires }: Shapes, branches: readonly Branch[]): Shapes {
  const unfinished = branches.filter(({ rows, total }) => rows.length < total);
  const more = ({ id, entity, rows, total }: Branch): Box => ({
    id,
    kind: 'chip',
    title: `${formatCount(total - rows.length)} more`,
    subtitle: entity,
    rows: [],
  });
  const wire = (branch: Branch): Wire => ({
    id: `${branch.id} more`,
    kind: 'link',
    label: branch.relationship,
    ...endsOf(branch, branch.id),
  });
  return { boxes: [...boxes, ...unfinished.map(more)], wires: [...wires, ...unfinished.map(wire)] };
}

/** A click on a node adds its neighbours, a few at a time however many it has. */
export default function Neighbourhood({
  centre,
  groups,
}: {
  centre: PicturedNode;
  groups: Neighbours[];
}): ReactElement {
  const [query] = useQuery();
  const [branches, setBranches] = useState(() =>
    // A table that was paged has not the first rows, from which a branch counts.
    branchesOf(
      centre,
      groups.map((group) => (query.has(`${group.direction}.${group.relationship}`) ? { ...group, rows: [] } : group)),
    ),
  );
  const [chosen, setChosen] = useState<PicturedNode>();
  const picture = useMemo(() => pictureOf(centre, branches), [centre, branches]);
  const shapes = useMemo(() => withRest(shapesOfPicture(picture, centre.id), branches), [picture, centre, branches]);
  const isFull = picture.nodes.length >= MOST_NODES;

  const expand = async (id: string): Promise<void> => {
    const branch = branches.find((one) => one.id === id);
    const node = branch?.near ?? picture.nodes.find((one) => one.id === id);
    if (!branch) setChosen(node);
    if (!node || isFull || (!branch && branches.some(({ near }) => near.id === id))) return;
    const group = branch && {
      relationship: branch.relationship,
      direction: branch.direction,
      offset: branch.rows.length,
    };
    const found = await send('neighbours', {
      entity: node.entity,
      key: node.key,
      group,
      viewpoint: viewpointIn(query),
    });
    setBranches((now) =>
      branch
        ? now.map((one) => (one === branch ? { ...one, rows: [...one.rows, ...(found[0]?.rows ?? [])] } : one))
        : [...now.filter(({ near }) => near.id !== id), ...branchesOf(node, found)],
    );
  };
  return (
    <Diagram
      label={`The nodes around ${centre.label}`}
      height={380}
      shapes={shapes}
      opensOnClick
      onOpen={({ id }) => expand(id).catch(notifyProblem)}
    >
      {chosen && chosen.id !== centre.id && (
        <Button component={Link} to={nodeLink(chosen.entity, chosen.key, vantageIn(query))} variant="default" maw={260}>
          Go to {chosen.label}
        </Button>
      )}
      {(isFull || !chosen) && (
        <Text size="xs" c="dimmed">
          {isFull ? 'The picture is full. Go to a node to look further.' : 'Click a node to see its neighbours.'}
        </Text>
      )}
    </Diagram>
  );
}
