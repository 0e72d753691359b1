import { notify, notifyProblem, send, useWork, type Work } from '~/app/ui/commands';
import { counted } from '~/engine/model/wording';
import type { MappingAction } from '~/services/mappings/mapping-actions';
import { useCopilot } from '../copilot/context';

export interface ActionTarget {
  id: string;
  revision: number;
}

const DONE: Record<MappingAction, string> = {
  revalidate: 're-validated',
  review: 'marked reviewed',
  enable: 'enabled',
  disable: 'disabled',
  delete: 'deleted',
};

export function useMappingActions(ontologyRevision: number): {
  work: Work;
  act(action: MappingAction, targets: readonly ActionTarget[]): Promise<void>;
} {
  const work = useWork();
  const { refresh } = useCopilot();
  return {
    work,
    act: (action, targets) =>
      work.run(async () => {
        const outcomes = await send('actOnMappings', {
          action,
          ontologyRevision,
          targets: targets.map(({ id, revision }) => ({ id, revision })),
        });
        const [done, left] = [outcomes.filter(({ isDone }) => isDone), outcomes.filter(({ isDone }) => !isDone)];
        if (done[0])
          notify(done.length === 1 ? done[0].message : `${counted(done.length, 'mapping')} ${DONE[action]}.`);
        const more = left.length > 3 ? [`${left.length - 3} more were left as they are.`] : [];
        if (left.length)
          notifyProblem({ message: [...left.slice(0, 3).map(({ message }) => message), ...more].join(' ') });
        refresh();
      }),
  };
}
