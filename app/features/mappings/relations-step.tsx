import { Badge, Group, Paper, Select, Stack, Text } from '@mantine/core';
import { IconArrowRight, IconTrash } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { IconButton } from '~/app/ui/icon-button';
import { relationKey } from '~/engine/model/check-mapping';
import type { Relation } from '~/engine/model/mapping';
import { named } from '~/engine/model/ontology';
import { possibleLinks } from './additions';
import type { StepProps } from './step';
import { ValueTable } from './value-table';

export function RelationCard({ relation, ...step }: StepProps & { relation: Relation }): ReactElement {
  const { mapping, ontology, edit } = step;
  const { properties, ...link } = relation;
  const relationship = named(ontology.relationships, link.relationship);
  return (
    <Paper p="md" py="sm" component="section" aria-label={`Relation ${link.relationship}`}>
      <Stack gap="xs">
        <Group gap="xs">
          <Text fw={600}>{link.from}</Text>
          <Badge color={relationship ? 'indigo' : 'red'} size="lg" fz="xs" rightSection={<IconArrowRight size={13} />}>
            {link.relationship}
          </Badge>
          <Text fw={600}>{link.to}</Text>
          <Text size="xs" c="dimmed" flex={1}>
            {relationship ? (relationship.cardinality === 'one' ? 'one at a time' : 'many') : 'not in the ontology'}
          </Text>
          <IconButton
            label={`Remove ${link.relationship}`}
            icon={IconTrash}
            onClick={() => edit({ op: 'remove_relation', ...link })}
          />
        </Group>
        <ValueTable
          label={link.relationship}
          owner={relationship}
          values={properties}
          step={step}
          path={`relations.${mapping.relations.indexOf(relation)}.properties`}
          editFor={(property, value) => ({
            op: value ? 'map_relation_property' : 'unmap_relation_property',
            ...link,
            property,
            ...value,
          })}
        />
      </Stack>
    </Paper>
  );
}

export function RelationsStep(step: StepProps): ReactElement {
  const { mapping, edit } = step;
  const links = possibleLinks(step);
  return (
    <Stack gap="sm">
      {mapping.relations.map((relation) => (
        <RelationCard key={relationKey(relation)} relation={relation} {...step} />
      ))}
      {links.length ? (
        <Select
          key={links.length}
          aria-label="Add a relation"
          placeholder="Add a relation…"
          w={360}
          searchable
          limit={100}
          data={links.map((link) => ({
            value: relationKey(link),
            label: `${link.from} → ${link.relationship} → ${link.to}`,
          }))}
          value={null}
          onChange={(key) =>
            edit(
              ...links
                .filter((link) => relationKey(link) === key)
                .map((link) => ({ op: 'add_relation' as const, ...link })),
            )
          }
        />
      ) : (
        <Text c="dimmed">
          {mapping.nodes.length < 2
            ? 'A relation links two nodes of one record. Add a second node first.'
            : `The ontology has no ${mapping.relations.length ? 'other ' : ''}relationship between these nodes.`}
        </Text>
      )}
    </Stack>
  );
}
