import { Badge, Group, Paper, Select, Stack, Text } from '@mantine/core';
import { IconTrash } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { IconButton } from '~/app/ui/icon-button';
import { eventKey } from '~/engine/model/check-mapping';
import { EVENT_VERBS } from '~/engine/model/diff-ontology';
import type { MappedEvent } from '~/engine/model/mapping';
import { named } from '~/engine/model/ontology';
import { possibleEvents } from './additions';
import { RoleInput } from './role-input';
import type { StepProps } from './step';
import { ValueTable } from './value-table';

export function EventCard({ mapped, ...step }: StepProps & { mapped: MappedEvent }): ReactElement {
  const { mapping, ontology, edit } = step;
  const { properties, ...happening } = mapped;
  const event = named(ontology.events, happening.event);
  return (
    <Paper p="md" py="sm" component="section" aria-label={`Event ${happening.event}`}>
      <Stack gap="xs">
        <Group gap="xs">
          <Badge color={event ? 'teal' : 'red'} size="lg" fz="xs">
            {happening.event}
          </Badge>
          <Text c="dimmed">{event ? EVENT_VERBS[event.kind ?? 'regular'] : 'is not in the ontology, for'}</Text>
          <Text fw={600} flex={1}>
            {happening.subject}
          </Text>
          <IconButton
            label={`Remove ${happening.event}`}
            icon={IconTrash}
            onClick={() => edit({ op: 'remove_event', ...happening })}
          />
        </Group>
        <ValueTable
          label={happening.event}
          owner={event}
          values={properties}
          step={step}
          path={`events.${mapping.events.indexOf(mapped)}.properties`}
          editFor={(property, value) => ({
            op: value ? 'map_event_property' : 'unmap_event_property',
            ...happening,
            property,
            ...value,
          })}
        />
      </Stack>
    </Paper>
  );
}

export function EventsStep(step: StepProps): ReactElement {
  const { mapping, edit } = step;
  const possible = possibleEvents(step);
  return (
    <Stack gap="sm">
      {mapping.events.length > 0 && (
        <Paper p="md">
          <RoleInput step={step} name="eventDate" />
        </Paper>
      )}
      {mapping.events.map((mapped) => (
        <EventCard key={eventKey(mapped)} mapped={mapped} {...step} />
      ))}
      {possible.length ? (
        <Select
          key={possible.length}
          aria-label="Add an event"
          placeholder="Add an event…"
          w={360}
          searchable
          limit={100}
          data={possible.map((happening) => ({
            value: eventKey(happening),
            label: `${happening.event} of ${happening.subject}`,
          }))}
          value={null}
          onChange={(key) =>
            edit(
              ...possible.filter((one) => eventKey(one) === key).map((one) => ({ op: 'add_event' as const, ...one })),
            )
          }
        />
      ) : (
        <Text c="dimmed">The ontology has no {mapping.events.length ? 'other ' : ''}event for these nodes.</Text>
      )}
    </Stack>
  );
}
