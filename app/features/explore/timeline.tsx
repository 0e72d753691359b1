import { Anchor, Badge, Button, Group, Paper, Stack, Text, Timeline } from '@mantine/core';
import type { ReactElement } from 'react';
import { Link } from 'react-router';
import { formatTime } from '~/app/ui/format';
import { Section } from '~/app/ui/page';
import { useQuery } from '~/app/ui/page-data';
import type { TimelineEntry, TimelineValue } from '~/engine/query/node-timeline';
import type { Origin } from '~/engine/query/version';
import { cellLink, nodeLink } from './links';
import { useVantage } from './vantage';

export const describeOrigin = ({ file, row, column }: Origin): string =>
  `${file}, row ${row}${column ? `, ${column}` : ''}`;

const COLOURS: Record<TimelineEntry['what'], string> = {
  starts: 'green',
  changes: 'indigo',
  ends: 'red',
  happens: 'teal',
};

function Value({ property, before, value, origin }: TimelineValue): ReactElement {
  const shown = value ?? 'unknown';
  return (
    <Text span className="wraps">
      <Text span c="dimmed">
        {property}: {before !== undefined && `${before ?? 'unknown'} → `}
      </Text>
      {origin ? (
        <Anchor component={Link} to={cellLink(origin)} title={describeOrigin(origin)}>
          {shown}
        </Anchor>
      ) : (
        shown
      )}
    </Text>
  );
}

function Entry({ what, name, end, values, origin }: TimelineEntry): ReactElement {
  const vantage = useVantage();
  return (
    <Group gap="xs" align="flex-start" wrap="nowrap">
      <Badge color={COLOURS[what]} w={68} style={{ flexShrink: 0 }}>
        {what === 'happens' ? 'event' : what}
      </Badge>
      <Group gap="2px 14px" flex={1} miw={0}>
        {name && (
          <Text span fw={560}>
            {name}{' '}
            {end && (
              <Anchor component={Link} to={nodeLink(end.entity, end.key, vantage)}>
                {end.label}
              </Anchor>
            )}
          </Text>
        )}
        {values.map((value) => (
          <Value key={value.property} {...value} />
        ))}
        {!name && what === 'ends' && <Text c="dimmed">No longer in the graph</Text>}
      </Group>
      {origin && (
        <Anchor component={Link} to={cellLink(origin)} size="xs" c="dimmed" className="cell">
          {describeOrigin({ ...origin, column: undefined })}
        </Anchor>
      )}
    </Group>
  );
}

export function NodeTimeline({ entries, hasOlder }: { entries: TimelineEntry[]; hasOlder: boolean }): ReactElement {
  const [query, setQuery] = useQuery();
  return (
    <Section title="Timeline">
      <Paper p="md">
        <Timeline bulletSize={12} lineWidth={2}>
          {[...Map.groupBy(entries, ({ at }) => at)].map(([at, own]) => (
            <Timeline.Item key={at} title={formatTime(at)} role="group" aria-label={formatTime(at)}>
              <Stack gap={6}>
                {[...own.entries()].map(([position, entry]) => (
                  <Entry key={position} {...entry} />
                ))}
              </Stack>
            </Timeline.Item>
          ))}
        </Timeline>
        {hasOlder && (
          <Button
            variant="subtle"
            mt="sm"
            onClick={() => setQuery({ timeline: `${(Number(query.get('timeline')) || 1) + 1}` }, true)}
          >
            Show older
          </Button>
        )}
      </Paper>
    </Section>
  );
}
