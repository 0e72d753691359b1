import {
  Anchor,
  Badge,
  Button,
  Group,
  Input,
  NativeSelect,
  Paper,
  Select,
  SimpleGrid,
  Stack,
  Text,
  Title,
} from '@mantine/core';
import { IconTrash } from '@tabler/icons-react';
import { type ReactElement, useState } from 'react';
import { Link } from 'react-router';
import { IconButton } from '~/app/ui/icon-button';
import { EmptyState } from '~/app/ui/page';
import { distinct } from '~/engine/model/collections';
import { actionOf, type MappedNode, type NodeAction } from '~/engine/model/mapping';
import { type Entity, named, namesOf } from '~/engine/model/ontology';
import { PropertyRules } from '../rules/property-rules';
import { nodeAddition } from './additions';
import type { StepProps } from './step';
import { TypedValuesTable } from './typed-values';
import { ValueTable } from './value-table';

const ACTIONS: { value: NodeAction; label: string }[] = [
  { value: 'merge', label: 'Merge: find by key, or create' },
  { value: 'match', label: 'Match: only find' },
  { value: 'create', label: 'Create: new for each record' },
];
const RULES = [
  { value: 'exact', label: 'Exactly' },
  { value: 'ignore-case', label: 'Ignoring case' },
];

function MatchFields({
  node,
  entity,
  edit,
}: Pick<StepProps, 'edit'> & { node: MappedNode; entity?: Entity }): ReactElement {
  const { id, match } = node;
  const properties = distinct([
    ...namesOf(entity?.properties.filter(({ type }) => type !== 'list') ?? []),
    ...(match ? [match.property] : []),
  ]);
  return (
    <>
      <NativeSelect
        label="Match on"
        data={[{ value: '', label: 'The key' }, ...properties]}
        value={match?.property ?? ''}
        onChange={({ target }) =>
          edit({ op: 'update_node', node: id, match: target.value ? { ...match, property: target.value } : null })
        }
      />
      {match && (
        <NativeSelect
          label="Compare"
          data={RULES}
          value={match.rule ?? 'exact'}
          onChange={({ target }) =>
            edit({ op: 'update_node', node: id, match: { ...match, rule: target.value as 'exact' | 'ignore-case' } })
          }
        />
      )}
    </>
  );
}

export function NodeCard({ node, ...step }: StepProps & { node: MappedNode }): ReactElement {
  const { mapping, ontology, edit } = step;
  const { id } = node;
  const [showsAll, setShowsAll] = useState(false);
  const [showsIntermediates, setShowsIntermediates] = useState(false);
  const path = `nodes.${mapping.nodes.indexOf(node)}`;
  const rulesOf = (property: string): ReactElement => (
    <PropertyRules entity={node.entity} property={property} rules={step.rules} sourceNames={step.sourceNames} />
  );
  const entity = named(ontology.entities, node.entity);
  const isMatch = actionOf(node) === 'match';
  const identifying = node.match ? [node.match.property] : (entity?.key ?? []);
  return (
    <Paper p="md" component="section" aria-label={`Node ${id}`}>
      <Stack gap="sm">
        <Group gap="xs">
          <Title order={2}>{id}</Title>
          {node === mapping.nodes[0] ? (
            <Badge title="What each record is about">Subject</Badge>
          ) : (
            <Anchor
              component="button"
              type="button"
              size="xs"
              c="dimmed"
              onClick={() => edit({ op: 'make_subject', node: id })}
            >
              Make it the subject
            </Anchor>
          )}
          <div style={{ flex: 1 }} />
          <IconButton
            label={`Remove the node ${id}`}
            icon={IconTrash}
            onClick={() => edit({ op: 'remove_node', node: id })}
          />
        </Group>
        <SimpleGrid cols={2} verticalSpacing="sm">
          <NativeSelect
            label="Entity"
            error={!entity && 'Not in the ontology'}
            data={distinct([...namesOf(ontology.entities), node.entity])}
            value={node.entity}
            onChange={({ target }) => edit({ op: 'update_node', node: id, entity: target.value })}
          />
          <NativeSelect
            label="Action"
            data={ACTIONS}
            value={actionOf(node)}
            onChange={({ target }) => edit({ op: 'update_node', node: id, action: target.value as NodeAction })}
          />
          {isMatch && <MatchFields node={node} entity={entity} edit={edit} />}
        </SimpleGrid>
        <ValueTable
          label={id}
          owner={entity}
          values={node.properties}
          step={step}
          path={`${path}.properties`}
          only={isMatch && !showsAll ? identifying : undefined}
          editFor={(property, value) => ({
            op: value ? 'map_property' : 'unmap_property',
            node: id,
            property,
            ...value,
          })}
          extra={rulesOf}
        />
        {(showsIntermediates || node.intermediate) && (
          <Input.Wrapper
            label="Intermediate properties"
            labelElement="div"
            description="Rules can read them, and they stay out of the graph."
          >
            <TypedValuesTable
              step={step}
              noun="intermediate property"
              path={`${path}.intermediate`}
              values={node.intermediate}
              taken={namesOf(entity?.properties ?? [])}
              setting={(property, value) => ({ op: 'set_intermediate', node: id, property, ...value })}
              removal={(property) => ({ op: 'remove_intermediate', node: id, property })}
              extra={rulesOf}
            />
          </Input.Wrapper>
        )}
        <Group>
          {isMatch && !showsAll && (entity?.properties.length ?? 0) > identifying.length && (
            <Button variant="subtle" h={24} px={4} onClick={() => setShowsAll(true)}>
              Also set other properties
            </Button>
          )}
          {!showsIntermediates && !node.intermediate && (
            <Button variant="subtle" h={24} px={4} onClick={() => setShowsIntermediates(true)}>
              Add an intermediate property
            </Button>
          )}
        </Group>
      </Stack>
    </Paper>
  );
}

export function NodesStep(step: StepProps): ReactElement {
  const { mapping, ontology, edit } = step;
  if (ontology.entities.length === 0 && mapping.nodes.length === 0) {
    return (
      <EmptyState
        title="The ontology has no entities"
        actions={
          <Button component={Link} to="/ontology" variant="default">
            Go to the ontology
          </Button>
        }
      >
        A node is an entity of the ontology. Save this mapping as it is, add an entity there, and come back.
      </EmptyState>
    );
  }
  const add = (name: string | null): void => {
    const entity = named(ontology.entities, name ?? '');
    if (entity) edit(nodeAddition(entity, mapping));
  };
  return (
    <Stack gap="sm">
      {mapping.nodes.length === 0 && (
        <Text c="dimmed">Add the entity that each record is about, then any others that it mentions.</Text>
      )}
      {mapping.nodes.map((node) => (
        <NodeCard key={node.id} node={node} {...step} />
      ))}
      <Select
        key={mapping.nodes.length}
        aria-label="Add a node"
        placeholder="Add a node…"
        w={260}
        searchable
        data={namesOf(ontology.entities)}
        value={null}
        onChange={add}
      />
    </Stack>
  );
}
