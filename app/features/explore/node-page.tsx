import { Anchor, Badge, Text } from '@mantine/core';
import { lazy, type ReactElement, useMemo } from 'react';
import { Link } from 'react-router';
import { DataTable } from '~/app/ui/data-table';
import { QueryPager } from '~/app/ui/list-controls';
import { OnDemand } from '~/app/ui/on-demand';
import { Page, Section } from '~/app/ui/page';
import { NEIGHBOURS_PER_PAGE } from '~/engine/model/paging';
import { pictured } from '~/engine/model/picture';
import { formatCount } from '~/engine/model/wording';
import type { Neighbours, NodeRow } from '~/engine/query/graph';
import type { NodeDetail } from '~/services/loads/explore';
import { cellLink, entityLink, nodeLink } from './links';
import { describeOrigin, NodeTimeline } from './timeline';
import { AsOf, NotCurrent, useVantage } from './vantage';

const Neighbourhood = lazy(() => import('./neighbourhood'));

const UNKNOWN = (
  <Text span c="dimmed">
    unknown
  </Text>
);

function NeighbourTable({ relationship, direction, entity, total, properties, rows }: Neighbours): ReactElement {
  const vantage = useVantage();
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
              <Anchor component={Link} to={nodeLink(entity, key, vantage)}>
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

export function NodePage({
  entity,
  properties,
  node,
  neighbours,
  timeline,
  hasOlder,
  ...version
}: NodeDetail & { entity: string }): ReactElement {
  const vantage = useVantage();
  const centre = useMemo(() => pictured(entity, node.key, node.label), [entity, node]);
  return (
    <Page
      title={node.label}
      parent={{ label: entity, to: entityLink(entity, vantage) }}
      badge={
        !node.isAlive && <Badge color="gray">Not in the graph {vantage.asOf ? `on ${vantage.asOf}` : 'now'}</Badge>
      }
      actions={<AsOf />}
    >
      <NotCurrent {...version} />
      {neighbours.length > 0 && (
        <OnDemand height={380}>
          <Neighbourhood key={`${centre.id} ${JSON.stringify(vantage)}`} centre={centre} groups={neighbours} />
        </OnDemand>
      )}
      <Section title={node.isAlive ? 'Properties' : 'Nearest known properties'}>
        <DataTable
          label="Properties"
          rows={properties.map(({ name }, index) => ({
            name,
            value: node.cells[index],
            origin: node.origins[index] ?? undefined,
          }))}
          columns={[
            { title: 'Property', width: '24%', cell: ({ name }) => name },
            { title: 'Value', wraps: true, cell: ({ value }) => value ?? UNKNOWN },
            {
              title: 'Came from',
              width: '28%',
              cell: ({ origin, value }) =>
                !origin ? (
                  value !== null && (
                    <Text size="xs" c="dimmed">
                      A rule
                    </Text>
                  )
                ) : (
                  <Anchor component={Link} to={cellLink(origin)} size="xs" c="dimmed" title={describeOrigin(origin)}>
                    {describeOrigin(origin)}
                  </Anchor>
                ),
            },
          ]}
        />
      </Section>
      {neighbours.map((group) => (
        <NeighbourTable key={`${group.direction} ${group.relationship}`} {...group} />
      ))}
      <NodeTimeline entries={timeline} hasOlder={hasOlder} />
    </Page>
  );
}
