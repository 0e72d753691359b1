import { Anchor, Text } from '@mantine/core';
import { Link } from '@remix-run/react';
import type { ReactElement } from 'react';
import { DataTable } from '~/app/ui/data-table';
import { formatTime } from '~/app/ui/format';
import { QueryPager } from '~/app/ui/list-controls';
import { Page, Section } from '~/app/ui/page';
import { NEIGHBOURS_PER_PAGE } from '~/engine/model/paging';
import { formatCount } from '~/engine/model/wording';
import type { Neighbours, NodeRow, NodeVersion } from '~/engine/query/graph';
import type { NodeDetail } from '~/services/loads/explore';
import { entityLink, nodeLink } from './links';
import { Neighbourhood } from './neighbourhood';

const UNKNOWN = (
  <Text span c="dimmed">
    unknown
  </Text>
);

function NeighbourTable({ relationship, direction, entity, total, properties, rows }: Neighbours): ReactElement {
  const title = direction === 'out' ? `${relationship} → ${entity}` : `${entity} → ${relationship}`;
  return (
    <Section title={title} actions={<Text c="dimmed">{formatCount(total)}</Text>}>
      <DataTable
        label={title}
        rows={rows}
        columns={[
          {
            title: entity,
            cell: ({ key, label }) => (
              <Anchor component={Link} to={nodeLink(entity, key)}>
                {label}
              </Anchor>
            ),
          },
          ...properties.map((name, index) => ({ title: name, cell: ({ cells }: NodeRow) => cells[index] })),
        ]}
      />
      <QueryPager name={`${direction}.${relationship}`} total={total} size={NEIGHBOURS_PER_PAGE} />
    </Section>
  );
}

export function NodePage({ entity, properties, history, neighbours }: NodeDetail & { entity: string }): ReactElement {
  const current = history[0] as NodeVersion;
  const changesIn = (version: NodeVersion): string => {
    const before = history[history.indexOf(version) + 1];
    if (!before) return 'First seen';
    const shown = (cell: string | null | undefined): string => cell ?? 'unknown';
    return properties
      .flatMap(({ name }, index) =>
        before.cells[index] === version.cells[index]
          ? []
          : [`${name}: ${shown(before.cells[index])} → ${shown(version.cells[index])}`],
      )
      .join('\n');
  };
  return (
    <Page title={current.label} parent={{ label: entity, to: entityLink(entity) }}>
      {neighbours.length > 0 && <Neighbourhood entity={entity} label={current.label} groups={neighbours} />}
      <Section title="Properties">
        <DataTable
          label="Properties"
          rows={properties.map(({ name }, index) => ({
            name,
            value: current.cells[index],
            origin: current.origins[index],
          }))}
          columns={[
            { title: 'Property', width: '24%', cell: ({ name }) => name },
            { title: 'Value', wraps: true, cell: ({ value }) => value ?? UNKNOWN },
            {
              title: 'Came from',
              width: '28%',
              cell: ({ origin }) =>
                origin && <Text span size="xs" c="dimmed">{`${origin.file}, row ${origin.row}`}</Text>,
            },
          ]}
        />
      </Section>
      {neighbours.map((group) => (
        <NeighbourTable key={`${group.direction} ${group.relationship}`} {...group} />
      ))}
      <Section title="History">
        <DataTable
          label="History"
          rows={history}
          columns={[
            { title: 'From', width: '24%', cell: ({ validFrom }) => formatTime(validFrom) },
            { title: 'Until', width: '24%', cell: ({ validTo }) => (validTo ? formatTime(validTo) : 'now') },
            { title: 'Change', wraps: true, cell: changesIn },
          ]}
        />
      </Section>
    </Page>
  );
}
