import { Button, Text } from '@mantine/core';
import { randomId } from '@mantine/hooks';
import { IconPlus, IconSparkles } from '@tabler/icons-react';
import { lazy, type ReactElement, useEffect, useMemo, useState } from 'react';
import { notify, send, useWork } from '~/app/ui/commands';
import { Problem } from '~/app/ui/messages';
import { OnDemand } from '~/app/ui/on-demand';
import { EmptyState, Page, Section } from '~/app/ui/page';
import { checkOntology } from '~/engine/model/check-ontology';
import { diffOntologies } from '~/engine/model/diff-ontology';
import { messagesOf } from '~/engine/model/issue';
import { kindOf, type Ontology, type Owner, ownersOf } from '~/engine/model/ontology';
import type { Positions } from '~/engine/model/positions';
import type { Feeder } from '~/services/ontology/feeders';
import type { SavedOntology } from '~/services/ontology/read-ontology';
import type { ImpactPreview } from '~/services/ontology/save-ontology';
import { useCopilot, useOpenEditor } from '../copilot/context';
import { useStoredPositions } from '../diagram/use-positions';
import { HistoryButton } from '../editing/history';
import { SaveProblem } from '../editing/save-problem';
import { UndoButtons, UnsavedBadge } from '../editing/undo-buttons';
import { UnsavedGuard } from '../editing/unsaved-guard';
import { useEditable } from '../editing/use-editable';
import { useShowsDiagram, ViewSwitch } from '../editing/view-switch';
import { useSession } from '../shell/session';
import { addOwner } from './additions';
import { ImpactDialog } from './impact';
import { type ChangeOntology, OwnerList } from './owner-list';
import { TurtleMenu } from './turtle-menu';

const OntologyDiagram = lazy(() => import('./ontology-diagram'));

export interface OntologyData {
  latest: SavedOntology;
  positions: Positions;
  feeders: [owner: string, feeders: Feeder[]][];
}

export function OntologyEditor({ latest, positions, feeders }: OntologyData): ReactElement {
  const copilot = useCopilot();
  const { can } = useSession();
  const [canEdit, seesMappings] = [can('ontology', 'write'), can('sources', 'read')];
  const showsDiagram = useShowsDiagram();
  const work = useWork({ inline: true });
  const editable = useEditable({
    name: 'ontology',
    value: latest.ontology,
    revision: latest.revision,
    positions,
    saving: work,
  });
  useStoredPositions(editable.positions, canEdit ? {} : undefined);
  const base = { ontology: editable.baseline, revision: editable.revision };
  const [openIds, setOpenIds] = useState<string[]>([]);
  const [newId, setNewId] = useState<string>();
  const [pending, setPending] = useState<{ preview: ImpactPreview; baseRevision: number }>();
  const { value: ontology, isDirty, cardIds } = editable;
  const problems = useMemo(() => messagesOf(checkOntology(ontology)), [ontology]);
  useOpenEditor({ kind: 'ontology', editable });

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
    const id = randomId('');
    change((draft) => addOwner(draft, kind, id));
    setOpenIds([id]);
    setNewId(id);
  };
  const save = (baseRevision: number, acceptedImpact?: string): unknown =>
    work.run(async () => {
      const result = await send('saveOntology', { ontology, baseRevision, acceptedImpact, cardIds }).finally(() =>
        setPending(undefined),
      );
      if ('preview' in result) return setPending({ preview: result.preview, baseRevision });
      editable.reset(result.ontology, result.revision);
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
  // Mappings know an element by the name that is saved.
  const feedersOf = useMemo(() => {
    const byName = new Map(feeders);
    const byId = new Map(
      ownersOf(latest.ontology).map((owner) => [owner.id, byName.get(`${kindOf(owner)} ${owner.name}`)]),
    );
    return seesMappings ? ({ id }: Owner): Feeder[] => byId.get(id) ?? [] : undefined;
  }, [feeders, latest.ontology, seesMappings]);
  const context = { ontology, saved: base.ontology, change, feedersOf };
  const list = { ...context, openIds, onOpen: setOpenIds, newId };
  const restore = async (revision: number): Promise<void> => {
    const earlier = await send('ontologyRevision', { revision });
    editable.edit(() => earlier);
  };
  return (
    <Page
      title="Ontology"
      badge={isDirty && <UnsavedBadge {...editable} />}
      isWide={showsDiagram}
      description="The kinds of thing in your graph, and how they relate."
      actions={
        <>
          {canEdit && <UndoButtons {...editable} />}
          <ViewSwitch label="Diagram" />
          <TurtleMenu ontology={ontology} onImport={canEdit ? (merged) => editable.edit(() => merged) : undefined} />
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
                takeTheirs: () => editable.reset(latest.ontology, latest.revision),
                overwrite: () => save(latest.revision),
              }
            : undefined
        }
      />
      <Problem title="Mend this before you save" message={problems.slice(0, 10).join('\n')} />
      {showsDiagram ? (
        <OnDemand height={420}>
          <OntologyDiagram {...context} positions={editable.positions} arrange={editable.arrange} canEdit={canEdit} />
        </OnDemand>
      ) : ontology.entities.length === 0 ? (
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
      <UnsavedGuard {...editable} />
    </Page>
  );
}
