import { errorsOf } from '../../engine/model/issue';
import { checkProject, describeIssue } from '../../engine/plan/check-project';
import { printJson, printLines } from '../print';
import { readFolder } from '../project-folder';
import { openScratchEngine } from '../scratch-engine';

export async function check(root: string, options: { json?: boolean }): Promise<void> {
  const folder = await readFolder(await openScratchEngine(), root);
  const issues = [...folder.issues, ...checkProject(folder.project)];
  if (options.json) printJson({ issues });
  else
    printLines(
      issues.length ? issues.map((issue) => `${issue.severity}: ${describeIssue(issue)}`) : ['No problems found.'],
    );
  if (errorsOf(issues).length > 0) process.exitCode = 1;
}
