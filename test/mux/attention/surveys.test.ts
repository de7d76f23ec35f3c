import { expect, it } from 'vitest';
import { Surveys } from '../../../src/mux/attention/worktrees/surveys.ts';
import { Project } from '../../git/snapshots/project.ts';

it("announces the start and the end of a repository's first survey, and only the end of a later one", async () => {
  const { git, root } = new Project('echo one >file');
  const announced: boolean[] = [];
  const changes = { agentChanged: () => announced.push(surveys.isOnFirstSurvey) };
  const snapshots = { isOn: false, onTurnSaved() {}, roots: async () => [] };
  const surveys = new Surveys({ state: { panes: new Map() }, changes }, git, snapshots);
  await surveys.survey(root);
  await surveys.survey(root);
  expect(announced).toEqual([true, false, false]);
});
