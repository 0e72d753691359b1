import { Paper } from '@mantine/core';
import { Link } from '@remix-run/react';
import type { ReactElement } from 'react';
import { distinct, sum } from '~/engine/model/collections';
import { formatCount } from '~/engine/model/wording';
import type { Neighbours, NodeRow } from '~/engine/query/graph';
import { nodeLink } from './links';
import { useVantage } from './vantage';

const WIDTH = 640;
const CENTRE = WIDTH / 2;
const REACH = 185;
const ROW_HEIGHT = 24;
const PER_GROUP = 4;
const COLOURS = ['indigo', 'teal', 'orange', 'grape', 'cyan', 'pink', 'lime'];
const LINE = 'var(--mantine-color-default-border)';
const DIMMED = 'var(--mantine-color-dimmed)';

const shortened = (text: string, most: number): string => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

/** The rows that a group takes in the picture: a few nodes, a "more" line if needed, and a gap. */
const heightOf = ({ total, rows }: Neighbours): number =>
  (Math.min(rows.length, PER_GROUP) + Number(total > Math.min(rows.length, PER_GROUP)) + 0.8) * ROW_HEIGHT;

interface BranchProps {
  group: Neighbours;
  top: number;
  middle: number;
  colour: string;
}

/** Edges that lead in come from the left, and those that lead out go to the right, so every arrow points right. */
function Branch({ group, top, middle, colour }: BranchProps): ReactElement {
  const vantage = useVantage();
  const side = group.direction === 'out' ? 1 : -1;
  const shown = group.rows.slice(0, PER_GROUP);
  const [x, fork] = [CENTRE + side * REACH, CENTRE + side * (REACH - 34)];
  const yOf = (index: number): number => top + (index + 0.9) * ROW_HEIGHT;
  const forkY = (yOf(0) + yOf(shown.length - 1)) / 2;
  const text = {
    x: x + side * 12,
    textAnchor: side > 0 ? 'start' : 'end',
    dominantBaseline: 'middle',
    fontSize: 11.5,
  } as const;
  const node = ({ key, label }: NodeRow, index: number): ReactElement => (
    <Link key={index} to={nodeLink(group.entity, key, vantage)}>
      <title>{`${group.entity} ${label}`}</title>
      <path
        d={`M${fork} ${forkY} C${fork + side * 18} ${forkY} ${fork + side * 12} ${yOf(index)} ${x} ${yOf(index)}`}
        fill="none"
        stroke={LINE}
        strokeWidth={1.4}
      />
      <circle cx={x} cy={yOf(index)} r={6} fill={colour} />
      <text {...text} y={yOf(index)} fill="var(--mantine-color-text)">
        {shortened(label, 19)}
      </text>
    </Link>
  );
  return (
    <g>
      <path
        d={`M${CENTRE} ${middle} C${CENTRE + side * 36} ${middle} ${CENTRE + side * 24} ${forkY} ${CENTRE + side * 56} ${forkY} H${fork}`}
        fill="none"
        stroke={LINE}
        strokeWidth={1.4}
      />
      <text x={CENTRE + side * 102} y={forkY - 6} textAnchor="middle" fontSize={9.5} fill={DIMMED}>
        {shortened(group.relationship, 15)} →
      </text>
      {shown.map(node)}
      {group.total > shown.length && (
        <text {...text} y={yOf(shown.length)} fill={DIMMED}>
          and {formatCount(group.total - shown.length)} more
        </text>
      )}
    </g>
  );
}

export function Neighbourhood({
  entity,
  label,
  groups,
}: {
  entity: string;
  label: string;
  groups: Neighbours[];
}): ReactElement {
  const entities = distinct([entity, ...groups.map((group) => group.entity)]);
  const colourOf = (name: string): string =>
    `var(--mantine-color-${COLOURS[entities.indexOf(name) % COLOURS.length]}-6)`;
  const sides = (['in', 'out'] as const).map((direction) =>
    groups.filter((group) => group.direction === direction && group.rows.length),
  );
  const height = Math.max(120, ...sides.map((side) => sum(side.map(heightOf)))) + 16;
  return (
    <Paper bg="var(--panel)">
      <svg viewBox={`0 0 ${WIDTH} ${height}`} style={{ display: 'block', maxWidth: 820, marginInline: 'auto' }}>
        <title>{`The nodes around ${label}`}</title>
        {sides.flatMap((side) => {
          const start = (height - sum(side.map(heightOf))) / 2;
          return side.map((group, index) => (
            <Branch
              key={`${group.direction} ${group.relationship}`}
              group={group}
              top={start + sum(side.slice(0, index).map(heightOf))}
              middle={height / 2}
              colour={colourOf(group.entity)}
            />
          ));
        })}
        <circle cx={CENTRE} cy={height / 2} r={15} fill={colourOf(entity)} stroke="var(--panel)" strokeWidth={4} />
        <text
          x={CENTRE}
          y={height / 2 + 32}
          textAnchor="middle"
          fontSize={12}
          fontWeight={600}
          fill="var(--mantine-color-text)"
          stroke="var(--panel)"
          strokeWidth={4}
          paintOrder="stroke"
        >
          {shortened(label, 16)}
        </text>
      </svg>
    </Paper>
  );
}
