import { Anchor, Box, Group, Paper, Stack, Text, Tooltip, VisuallyHidden } from '@mantine/core';
import type { ReactElement } from 'react';
import { Link } from 'react-router';
import { DataTable } from '~/app/ui/data-table';
import { formatTime } from '~/app/ui/format';
import { counted, formatCount } from '~/engine/model/wording';
import type { LoadRow } from '~/services/loads/browse-loads';
import { isUnderWay, usePolling } from '../../ui/polling';
import { LoadState } from '../loads/load-state';

const CHART_HEIGHT = 110;
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact' });
const LISTED = 5;
const SERIES = [
  { name: 'nodes', label: 'Nodes', colour: 'indigo.6' },
  { name: 'edges', label: 'Relationships', colour: 'teal.6' },
] as const;

function Chart({ loads }: { loads: LoadRow[] }): ReactElement | null {
  const versions = loads.flatMap(({ id, version }) => (version ? { id, ...version } : [])).toReversed();
  const most = Math.max(1, ...versions.flatMap(({ nodes, edges }) => [nodes, edges]));
  if (versions.length === 0) return null;
  return (
    <Paper p="md" component="figure" m={0} aria-label="The size of each recent version">
      <Group gap="md" mb="xs">
        {SERIES.map(({ label, colour }) => (
          <Group key={label} gap={5}>
            <Box w={9} h={9} bdrs={2} bg={colour} />
            <Text size="xs" c="dimmed">
              {label}
            </Text>
          </Group>
        ))}
        <Text size="xs" c="dimmed" ms="auto">
          Under each: its nodes
        </Text>
      </Group>
      <Group gap="xs" wrap="nowrap">
        {versions.map(({ id, number, ...counts }) => {
          const label = `Version ${number}: ${counted(counts.nodes, 'node')}, ${counted(counts.edges, 'relationship')}, ${counted(counts.rejects, 'reject')}`;
          return (
            <Tooltip key={id} label={label}>
              <Anchor component={Link} to={`/loads/${id}`} flex={1} maw={64} c="dimmed" size="xs" ta="center">
                <Group h={CHART_HEIGHT} gap={2} align="flex-end" wrap="nowrap" mb={4}>
                  {SERIES.map(({ name, colour }) => (
                    <Box
                      key={name}
                      flex={1}
                      mih={1}
                      h={`${(100 * counts[name]) / most}%`}
                      bg={colour}
                      bdrs="3px 3px 0 0"
                    />
                  ))}
                </Group>
                <VisuallyHidden>{label}</VisuallyHidden>
                <Text span inherit display="block" aria-hidden>
                  v{number}
                </Text>
                <Text span inherit display="block" c="var(--mantine-color-text)" aria-hidden>
                  {COMPACT.format(counts.nodes)}
                </Text>
              </Anchor>
            </Tooltip>
          );
        })}
      </Group>
    </Paper>
  );
}

export function RecentLoads({ loads }: { loads: LoadRow[] }): ReactElement {
  usePolling(loads.some(isUnderWay));
  return (
    <Stack gap="xs">
      <Chart loads={loads} />
      <DataTable
        label="Recent loads"
        rows={loads.slice(0, LISTED)}
        columns={[
          {
            title: 'Started',
            cell: ({ id, startedAt }) => (
              <Anchor component={Link} to={`/loads/${id}`}>
                {formatTime(startedAt)}
              </Anchor>
            ),
          },
          { title: 'State', cell: (load) => <LoadState {...load} /> },
          { title: 'By', cell: ({ author }) => author },
          { title: 'Nodes', isNumber: true, cell: ({ version }) => version && formatCount(version.nodes) },
          { title: 'Rejects', isNumber: true, cell: ({ version }) => version && formatCount(version.rejects) },
        ]}
      />
    </Stack>
  );
}
