import { Anchor, Button, Group, Text } from '@mantine/core';
import type { ReactElement } from 'react';
import { Link } from 'react-router';
import type { Feeder } from '~/services/ontology/feeders';
import { useSession } from '../shell/session';

/** The mappings that have a saved element. For an `entity`, a new one can be started here. */
export function OwnerMappings({ feeders, entity }: { feeders: Feeder[]; entity?: string }): ReactElement {
  const mayStart = useSession().can('sources', 'write') && entity !== undefined;
  return (
    <Group gap="xs" component="section" aria-label="Its mappings">
      <Text c="dimmed">{feeders.length ? 'Mapped in' : 'No mapping has it yet.'}</Text>
      {feeders.map(({ id, name, source, onlyFinds }) => (
        <Anchor key={id} component={Link} to={`/mappings/${id}`} title={`Reads ${source}`}>
          {name}
          {onlyFinds && ' (refers to it)'}
        </Anchor>
      ))}
      {mayStart && (
        <Button component={Link} to={`/mappings/new?${new URLSearchParams({ entity })}`} variant="subtle" h={24} px={6}>
          Start a mapping
        </Button>
      )}
    </Group>
  );
}
