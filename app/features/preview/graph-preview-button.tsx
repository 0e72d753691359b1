import { Button, Modal } from '@mantine/core';
import { IconTopologyStar3 } from '@tabler/icons-react';
import { lazy, type ReactElement, useState } from 'react';
import { OnDemand } from '~/app/ui/on-demand';
import type { Draft } from '~/engine/model/draft';
import { useSession } from '../shell/session';

const GraphPreview = lazy(() => import('./graph-preview'));

export function GraphPreviewButton({ draft }: { draft: Draft }): ReactElement | null {
  const [isOpen, setOpen] = useState(false);
  if (!useSession().can('data', 'read') || draft.mapping.nodes.length === 0) return null;
  return (
    <>
      <Button variant="default" flex="none" leftSection={<IconTopologyStar3 size={14} />} onClick={() => setOpen(true)}>
        Preview graph
      </Button>
      {isOpen && (
        <Modal opened title="The graph that this would give" size={980} onClose={() => setOpen(false)}>
          <OnDemand height={440}>
            <GraphPreview draft={draft} />
          </OnDemand>
        </Modal>
      )}
    </>
  );
}
