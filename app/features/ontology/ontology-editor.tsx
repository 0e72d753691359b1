import { Badge, Button, Text } from '@mantine/core';
import { randomId } from '@mantine/hooks';
import { IconPlus, IconSparkles } from '@tabler/icons-react';
import { type ReactElement, useEffect, useMemo, useState } from 'react';
import { notify, send, useWork } from '~/app/ui/commands';
import { Problem } from '~/app/ui/messages';
import { EmptyState, Page, Section } from '~/app/ui/page';
import { checkOntology } from '~/engine/model/check-ontology';
import { diffOntologies } from '~/engine/model/diff-ontology';
import { messagesOf } from '~/engine/model/issue';
import { freeName } from '~/engine/model/names';
import { named, type Ontology } from '~/engine/model/ontology';
import type { SavedOntology } from '~/services/ontology/read-ontology';
import type { ImpactPreview } from '~/services/ontology/save-ontology';
import { useCopilot, useOpenEditor } from '../copilot/context';
import { HistoryButton } from '../editing/history';
import { SaveProblem } from '../editing/save-problem';
import { UnsavedGuard } from '../editing/unsaved-guard';
import { useEditable } from '../editing/use-editable';
import { useSession } from '../shell/session';
import { ImpactDialog } from './impact';
import { type ChangeOntology, OwnerList } from './owner-list';

export function OntologyEditor({ latest }: { latest: SavedOntology }): ReactElement {
  const copilot = useCopilot();
  const canEdit = useSession().can('ontology', 'write');
  const work = useWork({ inline: true });
  const [base, setBase] = useState(latest);
  const editable = useEditable(latest.ontology);
  const [openIds, setOpenIds] = useState<string[]>([]);
  const [newId, setNewId] = useState<string>();
  const [pending, setPending] = useState<{ preview: ImpactPreview; baseRevision: number }>();
  const { value: ontology, isDirty, cardIds } = editable;
  const problems = useMemo(() => messagesOf(checkOntology(ontology)), [ontology]);
  useOpenEditor({ kind: 'ontology', editable });

  const startFrom = (saved: SavedOntology): void => {
    setBase(saved);
    editable.reset(saved.ontology);
    work.clear();
  };
  // biome-ignore lint/correctness/useExhaustiveDependencies: an untouched editor follows what others save
  useEffect(() => {
    if (!isDirty && latest.revision > base.revision) startFrom(latest);
  }, [latest.revision]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a card's additions open once, when it is applied
  useEffect(() => {
    const added = ontology.entities.filter(({ id }) => !base.ontology.entities.some((entity) => entity.id === id));
    if (cardIds.length) setOpenIds(added.slice(0, 1).map(({ id = '' }) => id));
  }, [cardIds.length]);

  const change: ChangeOntology = (mutate) =>
    editable.edit((current) => {
      const draft = structuredClone(current);
      mutate(draft);
      return draft;
    });
  const add = (kind: keyof Ontology): void => {
    const [id, keyId] = [randomId(''), randomId('')];
    change(({ entities, relationships, events }) => {
      const [from = '', to = from] = entities.map(({ name }) => name);
      if (kind === 'entities')
        entities.push({
          id,
          name: freeName('Entity', (name) => !!named(entities, name)),
          key: ['id'],
          properties: [{ id: keyId, name: 'id', type: 'text' }],
        });
      else if (kind === 'events')
        events.push({ id, name: freeName('Event', (name) => !!named(events, name)), subject: from, properties: [] });
      else
        relationships.push({
          id,
          name: freeName('RELATES_TO', (name) => !!named(relationships, name)),
          from,
          to,
          cardinality: 'one',
          properties: [],
        });
    });
    setOpenIds([id]);
    setNewId(id);
  };
  const save = (baseRevision: number, acceptedImpact?: string): unknown =>
    work.run(async () => {
      const result = await send('saveOntology', { ontology, baseRevision, acceptedImpact, cardIds }).finally(() =>
        setPending(undefined),
      );
      if ('preview' in result) return setPending({ preview: result.preview, baseRevision });
      startFrom(result);
      notify('The ontology is saved.');
      copilot.refresh();
      if (result.hasFollowUp) copilot.setOpen(true);
    });

  const addButton = (kind: keyof Ontology, label: string): ReactElement | false =>
    canEdit && (
      <Button variant="default" leftSection={<IconPlus size={14} />} onClick={() => add(kind)}>
        {label}
      </Button>
    );
  const list = { ontology, saved: base.ontology, change, openIds, onOpen: setOpenIds, newId };
  const restore = async (revision: number): Promise<void> => {
    const earlier = await send('ontologyRevision', { revision });
    editable.edit(() => earlier);
  };
  return (
    <Page
      title="Ontology"
      badge={isDirty && <Badge color="yellow">Not saved</Badge>}
      description="The kinds of thing in your graph, and how they relate."
      actions={
        <>
          {latest.revision > 0 && (
            <HistoryButton
              load={(page) => send('ontologyHistory', { page })}
              restore={canEdit ? restore : undefined}
              hasUnsavedEdits={isDirty}
            />
          )}
          {canEdit && (
            <Button
              disabled={!isDirty || problems.length > 0}
              loading={work.isPending && !pending}
              onClick={() => save(base.revision)}
            >
              Save
            </Button>
          )}
        </>
      }
    >
      <SaveProblem
        problem={work.problem}
        conflict={
          latest.revision > base.revision
            ? {
                theirChanges: diffOntologies(base.ontology, latest.ontology).map(({ text }) => text),
                takeTheirs: () => startFrom(latest),
                overwrite: () => save(latest.revision),
              }
            : undefined
        }
      />
      <Problem title="Mend this before you save" message={problems.slice(0, 10).join('\n')} />
      {ontology.entities.length === 0 ? (
        <EmptyState
          title="No entities yet"
          actions={
            canEdit && (
              <>
                <Button leftSection={<IconSparkles size={15} />} onClick={() => copilot.setOpen(true)}>
                  Draft it from a file
                </Button>
                {addButton('entities', 'Add entity')}
              </>
            )
          }
        >
          An entity is a kind of thing, such as Employee or Order. The copilot can draft them from a CSV, or you can add
          them by hand.
        </EmptyState>
      ) : (
        <>
          <Section title="Entities" actions={addButton('entities', 'Add entity')}>
            <OwnerList kind="entities" {...list} />
          </Section>
          <Section title="Relationships" actions={addButton('relationships', 'Add relationship')}>
            {ontology.relationships.length ? (
              <OwnerList kind="relationships" {...list} />
            ) : (
              <Text c="dimmed">None yet. A relationship leads from one entity to another.</Text>
            )}
          </Section>
          <Section title="Events" actions={addButton('events', 'Add event')}>
            {ontology.events.length ? (
              <OwnerList kind="events" {...list} />
            ) : (
              <Text c="dimmed">None yet. An event happens to a node on a date, as a hire or an award does.</Text>
            )}
          </Section>
        </>
      )}
      {pending && (
        <ImpactDialog
          preview={pending.preview}
          work={work}
          onConfirm={() => save(pending.baseRevision, pending.preview.digest)}
          onCancel={() => setPending(undefined)}
        />
      )}
      <UnsavedGuard isDirty={isDirty} />
    </Page>
  );
}
